import { reviewView, type ApprovalView } from '../approvals/views.ts'
import type { Request } from '../letters/letter.ts'
import type { Office } from '../office.ts'
import {
  claimsOf,
  resultOf,
  verdictOf,
  type Claim,
  type ClaimResult,
  type Evidence,
  type Verdict,
} from '../overview/claims.ts'
import { titleOf } from '../roles/roles.ts'
import { jobTitle, type Job, type JobState } from './jobs.ts'
import { openWaits, type Wait } from './waits.ts'

export interface ClaimView
  extends
    ClaimResult,
    Pick<Claim, 'id' | 'source' | 'sentence' | 'check' | 'withdrawn' | 'lowered' | 'retryAt' | 'checkedAt'> {
  details: Evidence
}

export interface JobView extends Pick<
  Job,
  'seq' | 'id' | 'kind' | 'chain' | 'role' | 'sender' | 'project' | 'runs' | 'startedAt' | 'endedAt'
> {
  title: string
  goal: string
  roleTitle: string
  senderTitle: string
  request: Request
  state: Exclude<JobState, 'checking'>
  reason?: string | undefined
  parent?: string | undefined
  waitsFor: Omit<Wait, 'job'>[]
  summary?: string | undefined
  /** Only where its result was to be reviewed. Null means that it was not. */
  review?: ApprovalView['review'] | undefined
  /** The letter that holds its present report. */
  report?: string | undefined
  verdict: Verdict
  claims: ClaimView[]
}

export function jobView(office: Office, job: Job): JobView {
  const { seq, id, kind, chain, role, sender, project, runs, startedAt, endedAt, request } = job
  const claims = claimsOf(office, job)
  return {
    id,
    role,
    goal: request.goal,
    state: job.state === 'checking' ? 'working' : job.state,
    reason: job.state === 'checking' ? 'Its report is being checked.' : (job.reason ?? undefined),
    parent: job.parent ?? undefined,
    runs,
    claims: claims.map((claim) => {
      const { id, source, sentence, check, withdrawn, lowered, retryAt, checkedAt, evidence: details } = claim
      return { ...resultOf(claim), id, source, sentence, check, withdrawn, lowered, retryAt, checkedAt, details }
    }),
    verdict: verdictOf(claims),
    summary: job.report?.summary,
    review: job.report?.review && reviewView(office, job.report.review),
    report: job.report?.letter,
    title: jobTitle(job),
    roleTitle: titleOf(office, role),
    senderTitle: titleOf(office, sender),
    waitsFor: endedAt ? [] : openWaits(office, id).map(({ kind, subject, deadline }) => ({ kind, subject, deadline })),
    seq,
    kind,
    chain,
    sender,
    project,
    request,
    startedAt,
    endedAt,
  }
}

interface Page {
  role?: string | undefined
  chain?: string | undefined
  before?: number | undefined
  limit: number
}

/** Newest first. */
export function listJobs(office: Office, { role, chain, before = Number.MAX_SAFE_INTEGER, limit }: Page): JobView[] {
  const [only, ...value] = chain ? ['chain = ? AND', chain] : role ? ['role = ? AND', role] : ['']
  return office.store
    .all<Job>(`SELECT * FROM jobs WHERE ${only} seq < ? ORDER BY seq DESC LIMIT ?`, ...value, before, limit)
    .map((job) => jobView(office, job))
}
