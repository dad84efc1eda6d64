import { openApprovals, standingOf, type ApprovalView } from '../approvals/views.ts'
import type { Job } from '../jobs/jobs.ts'
import { jobView, type JobView } from '../jobs/views.ts'
import { openQuestions, type Question } from '../letters/questions.ts'
import type { Office } from '../office.ts'
import { inMs, now } from '../store/store.ts'
import { plural } from '../wording.ts'
import { tally, type Verdict } from './claims.ts'
import type { Finding } from './findings.ts'
import { houseFindings } from './house.ts'
import { recheck } from './verify.ts'

const PERIOD_MS = 24 * 3_600_000
const MOST_DONE = 500

type Item<Kind, More> = { kind: Kind; job: string; text: string } & More

export type Decision =
  | Item<'approval', { approval: ApprovalView }>
  | Item<'question', { question: Question }>
  | Item<'contradicted' | 'disputed', { detail: JobView }>

export interface Today {
  at: string
  decide: Decision[]
  stuck: Item<'failed' | 'breaker', { detail: JobView }>[]
  /** Problems first, then newest first. A contradicted job is here only once the owner has left it as it is. */
  done: Item<Verdict, { detail: JobView }>[]
  findings: Finding[]
  /** The claims of the contradicted and the done jobs. */
  tally: Record<Verdict, number>
}

function jobsNeedingOwner({ store }: Office): Job[] {
  return store.all('SELECT * FROM jobs WHERE needsOwner = 1 ORDER BY seq DESC')
}

function recentlyDone({ store }: Office): Job[] {
  return store.all(
    `SELECT * FROM jobs WHERE endedAt > ? AND +state = 'done' AND kind = 'work' AND needsOwner = 0 ORDER BY endedAt DESC LIMIT ?`,
    inMs(-PERIOD_MS),
    MOST_DONE,
  )
}

export function today(office: Office): Today {
  const problems = jobsNeedingOwner(office).map((job) => jobView(office, job))
  const breakerOf = (job: JobView): string | undefined =>
    office.store.get<{ tripped: string }>('SELECT tripped FROM chains WHERE id = ?', job.id)?.tripped
  const contradicted = problems.filter((job) => job.state === 'done' && job.verdict === 'contradicted')
  const stuck = problems.filter((job) => job.state === 'failed' || breakerOf(job))
  const order: Verdict[] = ['contradicted', 'not-verified', 'verified']
  const done = recentlyDone(office)
    .map((job) => jobView(office, job))
    .toSorted((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict))
  return {
    at: now(),
    decide: [
      ...contradicted.map((detail): Decision => ({
        kind: 'contradicted',
        job: detail.id,
        text: verdictLine(detail),
        detail,
      })),
      ...problems
        .filter((job) => job.state === 'done' && job.verdict !== 'contradicted' && job.review?.ok === false)
        .map((detail): Decision => {
          const text = `${detail.roleTitle} reports: ${detail.summary} ${detail.review?.byTitle} still objects: ${detail.review?.problems.join(' ')}`
          return { kind: 'disputed', job: detail.id, text, detail }
        }),
      ...openApprovals(office)
        .filter((approval) => approval.needsOwner)
        .map((approval): Decision => {
          const text = `${approval.roleTitle}: “${approval.title}” ${standingOf(approval)}`
          return { kind: 'approval', job: approval.job, text, approval }
        }),
      ...openQuestions(office).map((question): Decision => {
        return {
          kind: 'question',
          job: question.job,
          text: `${question.roleTitle} asks: ${question.question}`,
          question,
        }
      }),
    ],
    stuck: stuck.map((job) => {
      const breaker = breakerOf(job)
      const detail = { ...job, reason: breaker ?? job.reason }
      const text = `${job.roleTitle}: “${job.title}” ${breaker ? 'was stopped by a breaker' : 'failed'}. ${detail.reason}`
      return { kind: breaker ? 'breaker' : 'failed', job: job.id, text, detail }
    }),
    done: done.map((detail) => ({ kind: detail.verdict, job: detail.id, text: verdictLine(detail), detail })),
    findings: houseFindings(office),
    tally: tally([...contradicted, ...done].flatMap((job) => job.claims)),
  }
}

function verdictLine({ roleTitle, title, verdict, claims }: JobView): string {
  const worst = claims.filter((claim) => claim.verdict === verdict).map((claim) => claim.details.summary)
  const said = {
    verified: `is verified (${plural(claims.length, 'claim')})`,
    'not-verified': 'is not verified',
    contradicted: 'was reported done, but is contradicted',
  }[verdict]
  return `${roleTitle}: “${title}” ${said}. ${worst.join('. ') || 'Its report made no claim that could be checked'}.`
}

/** Runs the checks of every job on the report again. */
export async function recheckToday(office: Office): Promise<void> {
  const { default: PQueue } = await import('p-queue')
  const jobs = [...jobsNeedingOwner(office), ...recentlyDone(office)].filter((job) => job.state === 'done')
  await new PQueue({ concurrency: 4 }).addAll(jobs.map((job) => () => recheck(office, job)))
}
