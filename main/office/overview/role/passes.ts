import { createJob, getJob, jobTitle, type Job } from '../../jobs/jobs.ts'
import { log } from '../../log/log.ts'
import type { Office } from '../../office.ts'
import { Refusal } from '../../refusal.ts'
import { listRoles, type Role } from '../../roles/roles.ts'
import { headline, plural } from '../../wording.ts'
import { verdictOf, claimsOf, type Verdict } from '../claims.ts'
import { habitsOf, keepHabits } from '../habits.ts'

const JOBS_PER_PASS = 100

const TO_READ = `Read each of these jobs with look_up, and hold it against the letters, the changed files and the git history.
- A fact that a summary states and no claim covers: add_claim, with a check if one fits.
- A verified claim whose check misses the point: lower.
- Results that contradict each other: flag.
Then call conclude with what the owner should know, in three sentences at most.`

const TO_ANSWER = `The owner asks you the question below. Find out with look_up, read and search. Then call conclude with a short answer and the jobs that bear it out. Say what is verified and what is only claimed.`

export function overviewRole(office: Office): Role | undefined {
  return listRoles(office).find((role) => role.duty === 'overview')
}

function needRole(office: Office): Role {
  const role = overviewRole(office)
  if (role) return role
  throw new Refusal('That needs a role with a model. Hire one with "duty: overview" in its personnel file.')
}

/** Gives the overview role the jobs that ended since it last read. With no role or no such job, nothing starts. */
export function startPass(office: Office): string | undefined {
  const role = overviewRole(office)
  const jobs = office.store.all<Job>(
    `SELECT * FROM jobs WHERE endedAt > ? AND +state = 'done' AND kind = 'work' ORDER BY endedAt LIMIT ?`,
    habitsOf(office).readAt ?? '',
    JOBS_PER_PASS,
  )
  const readAt = jobs.at(-1)?.endedAt
  if (!role || !readAt) return undefined
  // No titles: agents write some, and an address in a goal counts as the owner's.
  const list = jobs.map((job) => `${job.id}, by ${job.role}`).join('\n')
  const request = { title: `Read ${plural(jobs.length, 'report')}`, goal: `${TO_READ}\n\n${list}` }
  return office.store.transaction(() => {
    keepHabits(office, { readAt })
    return createJob(office, { kind: 'overview', sender: 'office', role: role.id, request }).id
  })
}

export function readReportsNow(office: Office): string {
  const { title } = needRole(office)
  const job = startPass(office)
  if (!job) throw new Refusal(`${title} has already read every report.`)
  return job
}

export function askOverview(office: Office, question: string): string {
  const role = needRole(office)
  const request = { title: headline(question), goal: `${TO_ANSWER}\n\n${question}` }
  return office.store.transaction(() => {
    const { id } = createJob(office, { kind: 'overview', sender: 'owner', role: role.id, request })
    log(office, { actor: 'owner', kind: 'question', text: `Asked ${role.title}: ${request.title}`, job: id })
    return id
  })
}

/** What came of a pass or a question. */
export interface Remark {
  job: string
  title: string
  asked: boolean
  ended: boolean
  /** The role's own words. */
  text: string | null
  trouble: string | null
  /** The verdicts beside them are the office's. */
  evidence: { job: string; role: string; title: string; verdict: Verdict | null }[]
}

export function remarkOf(office: Office, job: Job): Remark {
  const cited = (job.report?.cites ?? []).map((id) => getJob(office, id))
  return {
    job: job.id,
    title: jobTitle(job),
    asked: job.sender === 'owner',
    ended: job.endedAt !== null,
    text: job.report?.summary ?? null,
    trouble: job.state === 'done' ? null : job.reason,
    evidence: cited.map((one) => ({
      job: one.id,
      role: one.role,
      title: jobTitle(one),
      verdict: one.state === 'done' ? verdictOf(claimsOf(office, one)) : null,
    })),
  }
}

/** The latest few, newest first. */
export function remarksSince(office: Office, role: Role, since: string): Remark[] {
  return office.store
    .all<Job>(`SELECT * FROM jobs WHERE role = ? AND kind = 'overview' ORDER BY seq DESC LIMIT 3`, role.id)
    .filter((job) => job.startedAt > since)
    .map((job) => remarkOf(office, job))
}
