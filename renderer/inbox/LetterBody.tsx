import type { ReactNode } from 'react'
import { Claims } from '../jobs/Claims.tsx'
import type { Job, Letter } from '../office/views.ts'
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

const links = (name: string, items: string[] = []) =>
  items.length > 0 && (
    <Part name={name}>
      <Chips items={items} />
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
