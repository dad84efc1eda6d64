import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Tile } from '../ui/Tile.tsx'

/** One row of a card on Today. `beside` stands at its end, `children` are the buttons under it. */
export function Item(props: {
  icon: LucideIcon
  title: string
  about: ReactNode
  beside?: ReactNode
  children?: ReactNode
}) {
  return (
    <li className="flex items-start gap-3 p-4 *:first:mt-0.5">
      <Tile size="large" icon={props.icon} />
      <div className="min-w-0 grow">
        <p className="line-clamp-6 font-medium">{props.title}</p>
        <p className="mt-0.5 line-clamp-6 text-small text-ink-3">{props.about}</p>
        {props.children && <div className="mt-2.5 flex flex-wrap gap-2">{props.children}</div>}
      </div>
      {props.beside && <div className="mt-1 flex shrink-0">{props.beside}</div>}
    </li>
  )
}
