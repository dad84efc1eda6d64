import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Tile } from './Tile.tsx'

/** Stands where there is nothing yet, and says what to do next. */
export function Empty(props: { icon: LucideIcon; title: string; children: ReactNode; action?: ReactNode }) {
  return (
    <div className="m-auto grid max-w-sm justify-items-center px-6 py-12 text-center">
      <Tile icon={props.icon} size="huge" />
      <p className="mt-4 font-serif text-section">{props.title}</p>
      <p className="mt-1 text-balance text-ink-2">{props.children}</p>
      {props.action && <div className="mt-5 flex gap-2">{props.action}</div>}
    </div>
  )
}
