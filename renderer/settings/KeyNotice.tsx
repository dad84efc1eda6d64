import { useQuery } from '@tanstack/react-query'
import { api } from '../office/api.ts'
import type { Role } from '../office/views.ts'
import { to } from '../shell/route.ts'
import { Notice } from '../ui/Notice.tsx'

/** Says so before a brief fails for want of a key. */
export function KeyNotice({ roles, className }: { roles: Role[]; className?: string }) {
  const settings = useQuery(api.settings.get.queryOptions()).data
  const [first, ...more] = roles.filter((role) => role.runtime === 'claude-api')
  if (!first || settings?.modelKey !== 'none') return null
  return (
    <Notice tone="warn" className={className}>
      {more.length > 0 ? 'Roles that run on Claude' : first.title} cannot work without an Anthropic key.{' '}
      <a className="font-medium underline" href={to('settings')}>
        Enter one in Settings
      </a>
    </Notice>
  )
}
