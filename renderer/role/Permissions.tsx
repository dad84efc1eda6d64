import { useMutation, useSuspenseQuery } from '@tanstack/react-query'
import { Ban, Check, PenLine, X } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import { useState } from 'react'
import { api, inForm } from '../office/api.ts'
import type { Role } from '../office/views.ts'
import { Badge, type Status } from '../ui/Badge.tsx'
import { IconButton } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { TextField } from '../ui/Form.tsx'
import { capital } from '../ui/words.ts'

const levels = {
  free: { tone: 'neutral', icon: Check, word: 'Free' },
  approval: { tone: 'accent', icon: PenLine, word: 'Only after approval' },
  never: { tone: 'neutral', icon: Ban, word: 'Never' },
} satisfies Record<string, Status>
type Level = keyof typeof levels

const names: Record<string, [whole: string, aimed?: string]> = {
  read: ['Read files', 'Read'],
  search: ['Search files'],
  write: ['Write and change files', 'Change'],
  fetch: ['Read any site on the web', 'Read the site'],
  handover: ['Hand work to colleagues', 'Hand work to'],
  'email.send': ['Send email', 'Send email to'],
  'files.publish': ['Publish files', 'Publish to'],
  'http.request': ['Change something through an API', 'Use the API'],
  'git.push': ['Push to a repository', 'Push to'],
  'mcp.call': ['Act in a connected service', 'Act in'],
}

function nameOf(ability: string, pattern: string | undefined) {
  const [whole = capital(ability), aimed = `${whole}:`] = names[ability] ?? []
  return pattern ? `${aimed} ${pattern}` : whole
}

const columns =
  'grid grid-cols-[minmax(7rem,1fr)_4.75rem_9.75rem_5.25rem] items-center justify-items-center pl-3.5 pr-1.5'

export function Permissions({ role: { id, title } }: { role: Role }) {
  const rows = useSuspenseQuery(api.roles.permissions.queryOptions({ id })).data
  const permit = useMutation(api.roles.permit.mutationOptions())
  const [adding, setAdding] = useState(false)
  return (
    <>
      <div className="card divide-y overflow-x-auto *:min-w-fit">
        <div className={`${columns} label h-9`}>
          <span className="justify-self-start">{title} may</span>
          {Object.values(levels).map(({ word }) => (
            <span key={word}>{word}</span>
          ))}
        </div>
        {rows.map(({ rule, ability, pattern, level, leavesOffice, removable }) => (
          <RadioGroup.Root
            key={rule}
            aria-label={nameOf(ability, pattern)}
            value={level}
            onValueChange={(chosen) => permit.mutate({ id, rule, level: chosen as Level })}
            className={`${columns} min-h-10`}
          >
            <span className="flex max-w-full items-center gap-1 justify-self-start py-1.5">
              <span className="min-w-0">{nameOf(ability, pattern)}</span>
              {removable && (
                <IconButton
                  icon={X}
                  label="Remove this rule"
                  className="*:size-3.5"
                  onClick={() => permit.mutate({ id, rule })}
                />
              )}
            </span>
            {Object.entries(levels).map(([value, status]) =>
              leavesOffice && value === 'free' ? (
                <span key={value} title="What leaves the office is never free" className="w-2.5 border-t border-edge" />
              ) : (
                <RadioGroup.Item
                  key={value}
                  value={value}
                  aria-label={status.word}
                  className="group grid min-h-6 min-w-6 place-items-center rounded-full"
                >
                  {value === level ? (
                    <Badge status={status} />
                  ) : (
                    <span className="size-3.5 rounded-full border border-control group-hover:border-ink" />
                  )}
                </RadioGroup.Item>
              ),
            )}
          </RadioGroup.Root>
        ))}
      </div>
      <button type="button" className="link mt-2.5 text-small" onClick={() => setAdding(true)}>
        Allow a site
      </button>
      {adding && <AllowSite id={id} title={title} onClose={() => setAdding(false)} />}
    </>
  )
}

function AllowSite({ id, title, onClose }: { id: string; title: string; onClose: () => void }) {
  const [site, setSite] = useState('')
  const permit = useMutation(api.roles.permit.mutationOptions({ ...inForm, onSuccess: onClose }))
  const host = site
    .trim()
    .toLowerCase()
    .replace(/^https?:\/\//, '')
    .replace(/\/.*/, '')
  return (
    <FormDialog
      title="Allow a site"
      about={`${title} may then read it without asking you.`}
      action="Allow it"
      request={permit}
      submit={() => permit.mutate({ id, rule: `fetch(${host})`, level: 'free' })}
      onClose={onClose}
    >
      <TextField required label="Site" placeholder="example.com" value={site} onValue={setSite} />
    </FormDialog>
  )
}
