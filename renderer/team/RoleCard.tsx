import { ArrowDownToLine, Glasses } from 'lucide-react'
import type { Role } from '../office/views.ts'
import { to } from '../shell/route.ts'
import { Badge, Tag } from '../ui/Badge.tsx'
import { roleIcon } from '../ui/roleIcon.ts'
import { roleStatuses } from '../ui/statuses.ts'
import { type Dropped, useBriefDrop } from './drag.ts'

const card = 'card grid grid-cols-1 gap-1 px-3 py-2.5 transition hover:border-control'

export function RoleCard({ role, onDropped }: { role: Role; onDropped: (dropped: Dropped) => void }) {
  const { ref, over } = useBriefDrop<HTMLAnchorElement>(onDropped)
  const trade = { Icon: roleIcon(role.title) }
  const status = over
    ? ({ tone: 'accent', icon: ArrowDownToLine, word: 'Drop to brief' } as const)
    : roleStatuses[role.status]
  const line = role.job?.title ?? role.delivers
  return (
    <a
      ref={ref}
      href={to('team', role.id)}
      draggable={false}
      className={`${card} ${over ? 'border-accent bg-accent-soft ring-1 ring-accent outline-4 outline-accent/12' : ''}`}
    >
      <span className="flex items-center gap-1.5">
        <trade.Icon className="text-ink-2" />
        <span title={role.title} className="line-clamp-2 grow font-semibold">
          {role.title}
        </span>
        <Tag>{role.runtimeTitle}</Tag>
      </span>
      <span title={line} className="h-4.5 truncate text-small text-ink-2">
        {line}
      </span>
      <span className={`mt-1 flex ${role.status === 'idle' && !over ? '*:font-normal *:text-ink-3' : ''}`}>
        <Badge status={status} bare={over || role.status !== 'waiting-for-owner'} />
      </span>
    </a>
  )
}

/** Where no role has that duty, the office runs the checks by itself. */
export function OverviewCard() {
  return (
    <a href={to('today')} draggable={false} className={`${card} h-20 content-center`}>
      <span className="flex items-center gap-1.5">
        <Glasses className="text-ink-2" />
        <span className="grow truncate font-semibold">Overview</span>
        <Tag>Built in</Tag>
      </span>
      <span className="truncate text-small text-ink-2">Your report, on Today</span>
    </a>
  )
}
