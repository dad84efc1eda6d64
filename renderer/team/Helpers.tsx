import { useQuery } from '@tanstack/react-query'
import { api } from '../office/api.ts'
import { to } from '../shell/route.ts'
import { Badge } from '../ui/Badge.tsx'
import { jobStates } from '../ui/statuses.ts'

const MOST_SHOWN = 4

/** A role's subagents, under its card while its run lasts. */
export function Helpers({ role }: { role: string }) {
  const helpers = useQuery(api.work.subagents.queryOptions()).data?.filter((helper) => helper.role === role) ?? []
  if (helpers.length === 0) return null
  const shown = helpers
    .toSorted((a, b) => Number(b.state === 'working') - Number(a.state === 'working'))
    .slice(0, MOST_SHOWN)
  return (
    <ul
      aria-label="Helpers"
      className="ml-4 grid grid-cols-1 gap-1 border-l border-control pt-2 pl-2 text-caption text-ink-2"
    >
      {shown.map(({ id, title, state }) => (
        <li key={id}>
          <a
            href={to('team', role, id)}
            draggable={false}
            className="flex items-center rounded-full border border-edge bg-card px-2 hover:border-control"
          >
            <Badge bare status={jobStates[state === 'checking' ? 'working' : state]}>
              <span className="sr-only">{state}</span>
            </Badge>
            <span className="ml-1.5 truncate">Helper: {title}</span>
          </a>
        </li>
      ))}
      {helpers.length > shown.length && <li className="pl-2">and {helpers.length - shown.length} more</li>}
    </ul>
  )
}
