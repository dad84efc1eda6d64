import { useMutation, useQuery } from '@tanstack/react-query'
import { Store } from 'lucide-react'
import { useEffect, useRef } from 'react'
import { api } from '../office/api.ts'
import type { Draft, Job } from '../office/views.ts'
import { go, to } from '../shell/route.ts'
import { Button } from '../ui/Button.tsx'
import { tell } from '../ui/Toasts.tsx'

/** What to tell the owner about their first job, and the screen where its next step is. */
function stepOf(job: Job | undefined, approval: string | undefined): { text: string; at?: string } {
  if (!job) return { text: 'Web and Proofreader are scripts, and the shop is on this computer, so try anything.' }
  if (approval)
    return {
      text: 'Web wants to publish. You see exactly what would change, and nothing does until you countersign.',
      at: to('approvals', approval),
    }
  if (!job.endedAt) return { text: 'Web is at work, with Proofreader to look it over.' }
  if (job.verdict === 'contradicted')
    return {
      text: 'Web says that it is done. The office read the live shop, and it is not. Send it back.',
      at: to('today'),
    }
  if (job.verdict === 'verified')
    return { text: 'Done, and checked against the live shop. Look around, or begin your own office.', at: to('today') }
  return { text: 'Try another brief from Team.' }
}

/** Stands above every screen of the sample. It leads through the first job, and out. */
export function SampleGuide() {
  const jobs = useQuery(api.jobs.list.queryOptions({ role: 'web', limit: 1 })).data
  const [draft] = useQuery(api.drafts.list.queryOptions()).data ?? []
  const open = useQuery(api.approvals.open.queryOptions(undefined, { gcTime: 0 })).data
  const job = jobs?.[0]
  const { text, at } = stepOf(job, open?.find((one) => one.job === job?.id && one.state === 'waiting')?.id)

  // It turns the pages for an owner who asked to be shown, until they go somewhere by themselves.
  const led = useRef<string>(undefined)
  useEffect(() => {
    if (at && led.current === location.hash) location.hash = led.current = at
  }, [at])
  const start = useMutation(api.jobs.brief.mutationOptions())
  function show({ id, brief }: Draft) {
    led.current = to('team')
    go('team')
    start.mutate({ role: 'web', brief, draft: id })
  }
  const leave = useMutation(
    api.office.leaveSample.mutationOptions({
      onSuccess() {
        go('today')
        tell('The sample is put away. Your own roles, settings and keys are still here.')
      },
    }),
  )
  return (
    <aside
      aria-label="The sample"
      className="flex flex-wrap items-center gap-x-2.5 gap-y-1 rounded-card border bg-card py-1.5 pr-1.5 pl-3.5"
    >
      <Store className="text-ink-2" />
      <p role="status" className="min-w-0 grow basis-64 text-small text-ink-2">
        <b className="font-medium text-ink">This is the sample.</b> {jobs && text}
      </p>
      {jobs?.length === 0 && draft && (
        <Button tone="filled" disabled={start.isPending} onClick={() => show(draft)}>
          Show me a job
        </Button>
      )}
      <Button
        tone={job?.verdict === 'verified' ? 'tinted' : 'quiet'}
        disabled={leave.isPending}
        onClick={() => leave.mutate()}
      >
        Leave the sample
      </Button>
    </aside>
  )
}
