import { createJob, getJob, type Job } from '../jobs/jobs.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { findRole, listRoles, titleOf, type Role } from '../roles/roles.ts'
import { approvalTitle, closeApproval, getApproval, type Approval } from './approvals.ts'

/** How often a job's proposals go back to their author before the owner gets both views. */
const ROUNDS = 2

export function reviewerOf(office: Office, author: Role): Role | undefined {
  const named = author.reviewer ? findRole(office, author.reviewer) : undefined
  return named ?? listRoles(office).find((role) => role.duty === 'review' && role.id !== author.id)
}

/** Called when the author's run has ended. The reviewer sees the brief and the action, and none of the author's reasoning. */
export function startReviews(office: Office, job: Job): void {
  const due = office.store.all<Approval>(
    `SELECT * FROM approvals WHERE job = ? AND +state = 'in-review' AND reviewJob IS NULL`,
    job.id,
  )
  for (const approval of due) {
    const author = findRole(office, approval.role)
    const reviewer = author && reviewerOf(office, author)
    if (!reviewer) {
      office.store.update('approvals', approval.id, { state: 'waiting' })
      continue
    }
    const { goal, limits, context, sources } = job.request
    const request = {
      title: `Review: ${approvalTitle(office, approval)}`,
      goal: `Review an action that ${author.title} proposes. Report only what affects correctness. Their job was:\n\n${goal}`,
      limits,
      context,
      sources,
    }
    const review = createJob(office, {
      kind: 'review',
      parent: job,
      sender: 'office',
      role: reviewer.id,
      project: job.project,
      request,
      subject: approval.id,
    })
    office.store.update('approvals', approval.id, { reviewJob: review.id })
  }
}

/** Called when a review's job has ended, however it ended. Without a verdict the card says "Not reviewed". */
export function concludeReview(office: Office, reviewJob: Job): void {
  const approval = getApproval(office, reviewJob.subject ?? '')
  if (approval.state !== 'in-review') return
  const { review } = approval
  const author = getJob(office, approval.job)
  const rounds = office.store.number(
    `SELECT count(*) FROM approvals WHERE job = ? AND +state = 'returned' AND review ->> 'ok' = 0`,
    author.id,
  )
  if (review && !review.ok && rounds < ROUNDS) {
    return closeApproval(office, approval, 'returned', review.by, {
      note: `${titleOf(office, review.by)} found: ${review.problems.join(' ')}`,
    })
  }
  office.store.update('approvals', approval.id, { state: 'waiting' })
  const finding = !review
    ? 'Not reviewed'
    : review.ok
      ? 'No objections'
      : `Still objects (${review.problems.join(' ')})`
  log(office, {
    actor: reviewJob.role,
    kind: 'reviewed',
    text: `${finding}: ${approvalTitle(office, approval)}`,
    job: author.id,
  })
}
