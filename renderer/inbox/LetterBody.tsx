import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Claims } from '../jobs/Claims.tsx'
import { api } from '../office/api.ts'
import type { Job, Letter } from '../office/views.ts'
import { OpenResult } from '../results/OpenResult.tsx'
import { Chips } from '../ui/Chips.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { Notice } from '../ui/Notice.tsx'
import { count } from '../ui/words.ts'

export function Part({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="min-w-0">
      <h3 className="label mb-1">{name}</h3>
      {children}
    </div>
  )
}

const prose = (name: string, text: string | undefined) =>
  text && (
    <Part name={name}>
      <Markdown>{text}</Markdown>
    </Part>
  )

const openFile = (path: string, name: string) =>
  /[/\\].*\.\w+$/.test(path) ? (
    <OpenResult path={path} className="rounded-xs -outline-offset-2 hover:underline">
      {name}
    </OpenResult>
  ) : (
    name
  )

const links = (name: string, items: string[] = []) =>
  items.length > 0 && (
    <Part name={name}>
      <Chips items={items} open={openFile} />
    </Part>
  )

const points = (name: string, items: string[] = []) =>
  items.length > 0 && (
    <Part name={name}>
      <ol className={`font-serif text-letter marker:text-ink-3 ${items.length > 1 ? 'list-decimal pl-6' : ''}`}>
        {items.map((text, n) => (
          <li key={n}>{text}</li>
        ))}
      </ol>
    </Part>
  )

const MOST_RESULTS = 20

/** The files that a job made or changed. */
function Results({ job }: { job: string }) {
  const edits = useQuery(api.changes.list.queryOptions({ job })).data ?? []
  const paths = edits.filter(({ status, undo }) => status !== 'removed' && undo !== 'done').map(({ path }) => path)
  return links(paths.length > MOST_RESULTS ? `Files, the first ${MOST_RESULTS}` : 'Files', paths.slice(0, MOST_RESULTS))
}

export function LetterBody({ letter, job }: { letter: Letter; job: Job | undefined }) {
  switch (letter.kind) {
    case 'brief':
    case 'handover': {
      const { body } = letter
      return (
        <>
          {prose(letter.kind === 'brief' ? 'Goal' : 'Request', body.goal)}
          {prose('Deliver as', body.format)}
          {links('May use', body.sources)}
          {prose('Limits', body.limits)}
          {links('Context links', body.context)}
          {prose(
            'Done when',
            body.checks?.length
              ? `${count(body.checks.length, 'check')}, which the office runs on the result.`
              : undefined,
          )}
          {points('Open points', body.openPoints)}
          {points('Risks', body.risks)}
        </>
      )
    }
    case 'report':
      return (
        <>
          <Markdown>{letter.body.summary}</Markdown>
          {job && <Results job={job.id} />}
          {job && job.report === letter.id && job.state === 'done' && (
            <Part name="What the office found">
              <Claims job={job} />
            </Part>
          )}
          {job && job.report !== letter.id && (
            <Notice tone="neutral">This report was sent back, and the job was taken up again.</Notice>
          )}
        </>
      )
    case 'question':
      return (
        <>
          <Markdown>{letter.body.question}</Markdown>
          {prose('You answered', letter.body.answer)}
        </>
      )
    case 'message':
    case 'feedback':
      return <Markdown>{letter.body.text}</Markdown>
  }
}
