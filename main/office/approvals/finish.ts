import { getJob } from '../jobs/jobs.ts'
import { consumeEvents, eventsOf, openWaits } from '../jobs/waits.ts'
import { post } from '../letters/letters.ts'
import type { Office } from '../office.ts'
import { concludeJob } from '../overview/verify.ts'
import { approvalTitle, getApproval } from './approvals.ts'

/**
 * Ends a job that asked to end on its receipt, in place of the run that the receipt would start. With any other news,
 * or a send that went out only in part, the role is woken as usual. Call it in the transaction that queues the job.
 */
export function endOnReceipt(office: Office, id: string): void {
  const job = getJob(office, id)
  const finishing = `SELECT count(*) FROM approvals WHERE job = ? AND endsJob = 1`
  if (job.state !== 'queued' || !office.store.number(finishing, id) || openWaits(office, id).length > 0) return
  const news = eventsOf(office, id).filter(({ consumed }) => !consumed)
  const sent = news.flatMap(({ event }) =>
    event.kind === 'action' && event.state === 'sent' ? getApproval(office, event.approval) : [],
  )
  if (sent.length < news.length || !sent.some((one) => one.endsJob) || sent.some((one) => one.receipt?.partial)) return
  const body = {
    summary: sent.map((one) => `${approvalTitle(office, one)}. ${one.receipt?.text}`).join('\n'),
    claims: sent.map((one) => ({ check: { kind: 'action' as const, approval: one.id } })),
  }
  const letter = post(office, { kind: 'report', sender: job.role, recipient: job.sender, job: id, body }).id
  consumeEvents(office, id, news.at(-1)?.seq ?? 0)
  office.store.update('jobs', id, { state: 'checking', report: { ...body, letter } })
  concludeJob(office, getJob(office, id))
}
