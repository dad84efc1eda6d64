import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { api } from '../office/api.ts'
import type { Today } from '../office/views.ts'
import { to } from '../shell/route.ts'
import { Badge } from '../ui/Badge.tsx'
import { Button } from '../ui/Button.tsx'
import { Form } from '../ui/Form.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { Notice } from '../ui/Notice.tsx'
import { roleStatuses, verdicts } from '../ui/statuses.ts'

type Role = NonNullable<Today['role']>

/** The overview role with a model: its remarks on the reports, and its answers to the owner. */
export function AskOverview({ role }: Pick<Today, 'role'>) {
  const [question, setQuestion] = useState('')
  const ask = useMutation(api.overview.ask.mutationOptions({ onSuccess: () => setQuestion('') }))
  const read = useMutation(api.overview.read.mutationOptions())
  if (!role) return null
  return (
    <section aria-label={`Ask ${role.title}`} className="grid grid-cols-1 gap-2.5">
      <div className="flex items-center justify-between">
        <h2 className="font-medium">Ask {role.title}</h2>
        <Button tone="quiet" disabled={read.isPending} onClick={() => read.mutate()}>
          Read the new reports
        </Button>
      </div>
      <Form className="flex gap-2" submit={() => ask.mutate({ question })}>
        <input
          required
          className="field"
          aria-label="Your question"
          placeholder="Is the new price live everywhere?"
          value={question}
          onChange={(event) => setQuestion(event.target.value)}
        />
        <Button type="submit" disabled={ask.isPending}>
          Ask
        </Button>
      </Form>
      {role.remarks.length > 0 && (
        <ul className="card divide-y">
          {role.remarks.map((remark) => (
            <Remark key={remark.job} remark={remark} />
          ))}
        </ul>
      )}
    </section>
  )
}

function Remark({ remark: { title, ended, text, trouble, evidence } }: { remark: Role['remarks'][number] }) {
  return (
    <li className="grid grid-cols-1 justify-items-start gap-1.5 p-4">
      <p className="font-medium">{title}</p>
      {text && <Markdown className="font-serif text-ink-2">{text}</Markdown>}
      {trouble && <Notice tone="warn">{trouble}</Notice>}
      {!ended && !trouble && <Badge bare status={roleStatuses.working} />}
      {evidence.map(({ job, role, title: name, verdict }) => (
        <p key={job} className="flex max-w-full items-center gap-2 text-small">
          {verdict && <Badge status={verdicts[verdict]} />}
          <a className="link truncate" href={to('team', role, job)}>
            {name}
          </a>
        </p>
      ))}
    </li>
  )
}
