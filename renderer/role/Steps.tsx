import { useQuery } from '@tanstack/react-query'
import { Check, Clock, Hand, Hourglass, Loader, type LucideIcon, MessageSquare, TriangleAlert } from 'lucide-react'
import { Claims } from '../jobs/Claims.tsx'
import { api } from '../office/api.ts'
import type { Job } from '../office/views.ts'
import { to } from '../shell/route.ts'
import { type Tone, tints } from '../ui/Badge.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Scroller } from '../ui/Scroller.tsx'
import { clock, moment } from '../ui/time.ts'
import { Stop } from '../ui/Timeline.tsx'

function mark(Icon: LucideIcon, tone: Tone = 'neutral') {
  return (
    <span className={`grid size-5.5 place-items-center rounded-full ${tints[tone]}`}>
      <Icon className={`size-3.25 stroke-2 ${Icon === Loader ? 'animate-turn' : ''}`} />
    </span>
  )
}

export function Steps({ job }: { job: Job }) {
  const steps = useQuery(api.jobs.steps.queryOptions({ id: job.id })).data
  return (
    // A reversed column starts at its end and stays there as steps arrive, unless the owner has scrolled away.
    <Scroller label="Steps" className="flex flex-col-reverse px-7 py-5">
      <div className="grid grow grid-cols-1 content-start gap-3">
        <ol>
          {steps?.map((step) => {
            const error = step.kind === 'tool' ? step.error : undefined
            const troubled = step.kind === 'trouble' || error
            return (
              <Stop
                key={step.seq}
                mark={troubled ? mark(TriangleAlert, 'warn') : mark(step.kind === 'say' ? MessageSquare : Check)}
              >
                <div className="flex items-baseline justify-between gap-3">
                  {step.kind === 'say' ? (
                    <Markdown className="font-serif text-letter/5.5 text-ink-2">{step.text}</Markdown>
                  ) : (
                    <p className="min-w-0">{step.text}</p>
                  )}
                  <span className="text-caption text-ink-3">{clock(step.at)}</span>
                </div>
                {error && <p className="text-small text-ink-3">{error}</p>}
              </Stop>
            )
          })}
          {job.state === 'working' && (
            <Stop mark={mark(Loader)}>
              <p className="font-medium">{job.reason ?? 'Working…'}</p>
            </Stop>
          )}
          {job.state === 'queued' && <Stop mark={mark(Clock)}>{job.reason ?? 'Waiting for its turn'}</Stop>}
          {job.state === 'waiting' &&
            job.waitsFor.map((wait) => <Waiting key={wait.subject} wait={wait} reason={job.reason} />)}
        </ol>
        {job.endedAt && job.reason && <Notice tone={job.state === 'failed' ? 'bad' : 'neutral'}>{job.reason}</Notice>}
        {job.state === 'done' && job.kind === 'work' && (
          <section className="grid grid-cols-1 gap-3 border-t pt-4">
            <h3 className="label">Its report</h3>
            <Markdown>{job.summary ?? ''}</Markdown>
            <Claims job={job} />
          </section>
        )}
      </div>
    </Scroller>
  )
}

function Waiting({ wait, reason }: { wait: Job['waitsFor'][number]; reason: string | undefined }) {
  const approval = useQuery(api.approvals.open.queryOptions()).data?.find(({ id }) => id === wait.subject)
  const forOwner = (screen: 'approvals' | 'inbox', what: string, word: string) => (
    <Stop mark={mark(Hand, 'accent')}>
      Waiting for {what}.{' '}
      <a className="link" href={to(screen, wait.subject)}>
        {word}
      </a>
    </Stop>
  )
  if (approval?.state === 'in-review') return <Stop mark={mark(Hourglass)}>Waiting for a review</Stop>
  if (approval?.state === 'sending') return <Stop mark={mark(Clock)}>Waiting for what you signed to go out</Stop>
  if (wait.kind === 'approval') return forOwner('approvals', 'your signature', 'Review')
  if (wait.kind === 'answer') return forOwner('inbox', 'your answer', 'Read the question')
  if (wait.kind === 'time' || wait.kind === 'reply') {
    const what = wait.kind === 'reply' ? 'for an answer to its mail, at most ' : ''
    return <Stop mark={mark(Clock)}>{`Waiting ${what}until ${moment(wait.deadline ?? '')}`}</Stop>
  }
  if (wait.kind === 'job') return <Stop mark={mark(Hourglass)}>Waiting for a colleague</Stop>
  return (
    <Stop
      mark={mark(Clock)}
    >{`${reason ?? 'Waiting.'} ${wait.deadline ? `It goes on at ${clock(wait.deadline)}.` : ''}`}</Stop>
  )
}
