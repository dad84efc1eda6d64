import { useQuery } from '@tanstack/react-query'
import { api } from '../office/api.ts'
import type { Role } from '../office/views.ts'
import { to } from '../shell/route.ts'
import { Notice } from '../ui/Notice.tsx'

/** Says so before a brief fails for want of a key or a program. */
export function KeyNotice({ roles, className }: { roles: Role[]; className?: string }) {
  const runtimes = useQuery(api.models.runtimes.queryOptions()).data
  const lacking = runtimes?.find(({ name, ready }) => !ready && roles.some((role) => role.runtime === name))
  const [first, ...more] = roles.filter((role) => role.runtime === lacking?.name)
  if (!lacking || !first) return null
  const wantsKey = lacking.name === 'claude-api'
  return (
    <Notice tone="warn" className={className}>
      {more.length > 0 ? `Roles that run on ${lacking.title}` : first.title} cannot work{' '}
      {wantsKey ? 'without an Anthropic key' : `until ${lacking.title} is set up`}.{' '}
      <a className="font-medium underline" href={to('settings')}>
        {wantsKey ? 'Enter one in Settings' : 'See how in Settings'}
      </a>
    </Notice>
  )
}
