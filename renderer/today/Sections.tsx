import { useMutation } from '@tanstack/react-query'
import { FileExclamationPoint, LockOpen, X } from 'lucide-react'
import { LeaveIt, SendBack } from '../jobs/JobActions.tsx'
import { api } from '../office/api.ts'
import { useRoles } from '../office/useOffice.ts'
import type { Today } from '../office/views.ts'
import { to } from '../shell/route.ts'
import { Badge } from '../ui/Badge.tsx'
import { IconButton, LinkButton } from '../ui/Button.tsx'
import { SectionHeading } from '../ui/Headings.tsx'
import { roleIcon } from '../ui/roleIcon.ts'
import { roleStatuses } from '../ui/statuses.ts'
import { count } from '../ui/words.ts'
import { ResetBreaker } from '../work/Breakers.tsx'
import { Item } from './Item.tsx'

export function Stuck({ stuck }: Pick<Today, 'stuck'>) {
  if (stuck.length === 0) return null
  return (
    <section aria-label="Stuck">
      <SectionHeading title="Stuck" note={count(stuck.length, 'job')} />
      <ul className="card divide-y">
        {stuck.map(({ detail: job, ...item }) => (
          <Item
            key={job.id}
            icon={roleIcon(job.roleTitle)}
            title={job.title}
            about={
              <>
                {job.roleTitle} · {item.kind === 'held' ? item.text : job.reason}{' '}
                <a className="link" href={to('team', job.role, job.id)}>
                  See its steps
                </a>
              </>
            }
          >
            {item.kind !== 'held' ? (
              <>
                <SendBack job={job} />
                <LeaveIt job={job} />
              </>
            ) : item.breaker ? (
              <ResetBreaker id={item.breaker} />
            ) : (
              <LinkButton href={to('settings')}>Change the budgets</LinkButton>
            )}
          </Item>
        ))}
      </ul>
    </section>
  )
}

export function UnderWay() {
  const busy = useRoles().filter((role) => role.job && role.status !== 'waiting-for-owner')
  if (busy.length === 0) return null
  return (
    <section aria-label="Under way">
      <SectionHeading title="Under way" note={count(busy.length, 'role')} />
      <ul className="card divide-y">
        {busy.map((role) => (
          <Item
            key={role.id}
            icon={roleIcon(role.title)}
            title={role.job?.title ?? ''}
            about={<Badge bare status={roleStatuses[role.status]}>{`${role.title} is ${role.status}`}</Badge>}
            beside={<LinkButton href={to('team', role.id)}>Watch</LinkButton>}
          />
        ))}
      </ul>
    </section>
  )
}

export function Findings({ findings }: Pick<Today, 'findings'>) {
  const clear = useMutation(api.overview.clear.mutationOptions())
  if (findings.length === 0) return null
  return (
    <section>
      <h2 className="mb-2 font-medium">Also noticed around the office</h2>
      <ul>
        {findings.map(({ key, kind, text, role }) => (
          <li key={key} className="flex gap-3 border-t py-3">
            {kind === 'unrestricted' ? (
              <LockOpen className="mt-px text-warn" />
            ) : (
              <FileExclamationPoint className="mt-px text-warn" />
            )}
            <p className="min-w-0 grow text-small text-ink-2">
              {text}{' '}
              {role && (
                <a className="link" href={to('team', role)}>
                  See its file
                </a>
              )}
            </p>
            <IconButton icon={X} label="Clear this" onClick={() => clear.mutate({ key })} />
          </li>
        ))}
      </ul>
    </section>
  )
}
