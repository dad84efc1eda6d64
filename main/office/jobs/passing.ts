import { withdrawApprovals } from '../approvals/approvals.ts'
import type { Request } from '../letters/letter.ts'
import { markStale, post } from '../letters/letters.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { roleNamed, type Role } from '../roles/roles.ts'
import { reopenJob, stopFrom } from './ending.ts'
import { getJob, hasEnded } from './jobs.ts'
import { cancelWaits, liftHolds } from './waits.ts'

/**
 * Gives a job to another role, in one step: at no moment has it two holders or none. It keeps its goal, its events and
 * what it waits for. The new holder starts with a fresh context, and with the letter's note and links added to the job.
 */
export function passJob(office: Office, id: string, to: Role, by: string, letter: Request): void {
  const job = getJob(office, id)
  if (job.kind !== 'work')
    throw new Refusal('Only a job that came from a brief or a handover can be given to another role.')
  if (job.role === to.id) throw new Refusal(`${to.title} already holds that job.`)
  const { context = [], openPoints = [], risks = [] } = job.request
  const note =
    letter.goal === job.request.goal ? [] : [`From ${job.role}, who held this job before you: ${letter.goal}`]
  const request = {
    ...job.request,
    context: [...new Set([...context, ...(letter.context ?? [])])],
    openPoints: [...new Set([...openPoints, ...note, ...(letter.openPoints ?? [])])],
    risks: [...new Set([...risks, ...(letter.risks ?? [])])],
  }
  office.store.transaction(() => {
    withdrawApprovals(office, id)
    markStale(office, id, true)
    liftHolds(office, id)
    dropReviews(office, id, by)
    const stillWaits = getJob(office, id).state === 'waiting'
    office.store.update('jobs', id, {
      role: to.id,
      descent: [...job.descent, to.id],
      request: office.secrets.redact(request),
      state: stillWaits ? 'waiting' : 'queued',
      reason: null,
      failures: 0,
      wakeUps: job.wakeUps + 1,
    })
    office.store.run(`DELETE FROM steps WHERE job = ? AND kind = 'turn'`, id)
    post(office, { kind: 'handover', sender: by, recipient: to.id, job: id, body: { ...request, goal: letter.goal } })
  })
}

/** What they are about has been withdrawn. The result goes first, or the end of its review would finish the job. */
function dropReviews(office: Office, id: string, by: string): void {
  office.store.update('jobs', id, { report: null })
  const open = `SELECT id FROM jobs WHERE parent = ? AND +kind = 'review' AND +endedAt IS NULL`
  for (const review of office.store.all<{ id: string }>(open, id))
    stopFrom(office, review.id, 'The job that it was about went to another role.', by)
  cancelWaits(office, id, 'review')
}

/** The owner gives a job to another role. One that has ended is opened again. */
export function reassignJob(office: Office, id: string, to: string): void {
  const role = roleNamed(office, to)
  office.store.transaction(() => {
    const job = getJob(office, id)
    if (hasEnded(job)) reopenJob(office, job, `It goes to ${role.title} now.`)
    passJob(office, id, role, 'owner', job.request)
  })
}
