import { useMutation } from '@tanstack/react-query'
import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { api, inForm } from '../office/api.ts'
import { useRoles } from '../office/useOffice.ts'
import { IconButton } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { OutsideLink } from '../ui/OutsideLink.tsx'
import { count } from '../ui/words.ts'
import type { Connection } from './ConnectionDialog.tsx'
import { GrantsDialog } from './GrantsDialog.tsx'
import { RuleDialog } from './RuleDialog.tsx'
import { readOnlyTools, ToolsDialog } from './ToolsDialog.tsx'

/** What the office may do with a connection: who has it, what is read freely, and what its mail starts. */
export function Uses({ connection }: { connection: Connection }) {
  const { name, kind, settings, grants, signedIn, rules, trouble } = connection
  const roles = useRoles()
  const [asking, setAsking] = useState<'grants' | 'tools' | 'rule'>()
  const close = () => setAsking(undefined)
  const removeRule = useMutation(api.connections.removeRule.mutationOptions())
  const signIn = useMutation(
    api.connections.signIn.mutationOptions({ ...inForm, onSuccess: (url) => void open(url, '_blank', 'noreferrer') }),
  )
  const titleOf = (id: string) => roles.find((role) => role.id === id)?.title ?? id
  const who = grants.roles ? grants.roles.map(titleOf).join(', ') || 'No role' : 'Every role'
  const free = readOnlyTools(connection).length
  return (
    <dl className="grid grid-cols-[5.5rem_minmax(0,1fr)] gap-x-3 gap-y-1.5 pl-11 text-small">
      {signedIn !== undefined && (
        <Use name="Sign-in" action={signedIn ? 'Sign in again' : 'Sign in'} act={() => signIn.mutate({ name })}>
          {signedIn ? 'You are signed in.' : 'You are not signed in yet.'}
          {signIn.data && !signedIn && (
            <>
              {' '}
              If no page opened, <OutsideLink href={signIn.data}>open it here</OutsideLink>.
            </>
          )}
          {signIn.error && <Notice tone="bad">{signIn.error.message}</Notice>}
        </Use>
      )}
      <Use name="Used by" action="Choose who" act={() => setAsking('grants')}>
        {who}
        {grants.projects && `, in ${grants.projects.join(', ') || 'no project'}`}.
      </Use>
      {kind === 'mcp' && (
        <Use name="Tools" action="Choose tools" act={() => setAsking('tools')}>
          {free > 0 ? `${count(free, 'tool')} read freely. The rest need` : 'Each needs'} your signature.
        </Use>
      )}
      {settings.imap && (
        <Use name="New mail" action="Add a rule" act={() => setAsking('rule')}>
          {rules.length === 0 && 'It starts no work.'}
          {rules.map(({ id, role, goal, sender, subject }) => (
            <p key={id} className="flex items-center gap-1">
              <span className="truncate">
                To {titleOf(role)}
                {sender && `, if from ${sender}`}
                {subject && `, if about “${subject}”`}: {goal}
              </span>
              <IconButton
                icon={X}
                className="-my-1"
                label={`Remove the rule for ${titleOf(role)}`}
                onClick={() => removeRule.mutate({ id })}
              />
            </p>
          ))}
          {trouble && <Notice tone="bad">{trouble} The office keeps trying.</Notice>}
        </Use>
      )}
      {asking === 'grants' && <GrantsDialog connection={connection} onClose={close} />}
      {asking === 'tools' && <ToolsDialog connection={connection} onClose={close} />}
      {asking === 'rule' && <RuleDialog connection={name} onClose={close} />}
    </dl>
  )
}

function Use({ name, action, act, children }: { name: string; action: string; act: () => void; children: ReactNode }) {
  return (
    <>
      <dt className="text-ink-3">{name}</dt>
      <dd className="flex items-start justify-between gap-4 text-ink-2">
        <div className="min-w-0">{children}</div>
        <button type="button" className="link shrink-0" onClick={act}>
          {action}
        </button>
      </dd>
    </>
  )
}
