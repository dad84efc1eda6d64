import type { ReactNode } from 'react'

/** One stop on a line of events. Put them in an `<ol>`. */
export function Stop({ mark, children }: { mark: ReactNode; children: ReactNode }) {
  return (
    <li className="group flex gap-3">
      <div className="flex flex-col items-center gap-1 pb-1">
        {mark}
        <div className="grow border-l border-edge group-last:hidden" />
      </div>
      <div className="min-w-0 grow pb-5">{children}</div>
    </li>
  )
}
