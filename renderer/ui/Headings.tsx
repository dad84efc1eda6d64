import type { ReactNode } from 'react'

export function PageHeading({ title, about, children }: { title: string; about?: ReactNode; children?: ReactNode }) {
  return (
    <header className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
      <div className="min-w-0 grow basis-56">
        <h1 className="font-serif text-title">{title}</h1>
        {about && <p className="mt-0.5 text-small text-ink-3">{about}</p>}
      </div>
      {children && <div className="mt-0.5 flex flex-wrap items-center gap-2">{children}</div>}
    </header>
  )
}

export function SectionHeading({ title, note, children }: { title: string; note?: string; children?: ReactNode }) {
  return (
    <div className="mb-2.5 flex items-baseline gap-2 text-small text-ink-3">
      <h2 className="font-serif text-section text-ink">{title}</h2>
      <span className="grow">{note}</span>
      {children}
    </div>
  )
}

/** One ruled line of a letter or a personnel file: its name in the margin, its content beside it. */
export function Entry({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 gap-y-2 border-t py-4 xl:grid-cols-[6.625rem_minmax(0,1fr)]">
      <div className="pt-1 text-small font-medium text-ink-3">{name}</div>
      <div>{children}</div>
    </div>
  )
}
