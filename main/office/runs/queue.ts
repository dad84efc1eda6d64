import { nextInTurn } from '../files/turns.ts'
import { getJob, type Job } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { settingsOf } from '../settings/settings.ts'
import type { Run } from './run.ts'

export interface Working {
  job: Job
  run: Run
}

/** The queued jobs that may start, oldest first. `working` is asked anew for each, since the last one has started by then. */
export function* startable(office: Office, working: () => Working[]): Generator<Job> {
  const { paused, maxRuns, maxSubagents } = settingsOf(office)
  if (paused) return
  const isRunning = (id: string): boolean => working().some(({ job }) => job.id === id)
  const ofRoles = (): Job[] => working().flatMap(({ job }) => (job.kind === 'subagent' ? [] : job))

  const subagents = `SELECT * FROM jobs INDEXED BY jobs_subagents WHERE kind = 'subagent' AND state = 'queued' ORDER BY seq`
  for (const job of office.store.all<Job>(subagents)) {
    // One that only waits for other subagents gives up its place, or parents at the limit would wait for ever.
    if (working().filter(({ job, run }) => job.kind === 'subagent' && run.parked === 0).length >= maxSubagents) break
    if (!isRunning(job.id) && getJob(office, job.id).state === 'queued') yield job
  }

  // Only the oldest queued job of each role, so that this does not grow with the queue. A far role's job has no run here.
  const heads = office.store.all<{ id: string; role: string; parallel: number | null }>(
    `SELECT jobs.id, role, file ->> 'parallel' AS parallel FROM roles CROSS JOIN jobs ON jobs.seq = (
       SELECT min(seq) FROM jobs WHERE state = 'queued' AND role = roles.id AND kind != 'subagent')
     WHERE roles.id NOT LIKE '%@%' ORDER BY jobs.seq`,
  )
  for (const { id, role, parallel } of heads) {
    const others = ofRoles()
    if (others.length >= maxRuns) break
    if (others.filter((job) => job.role === role).length >= (parallel ?? 1) || isRunning(id)) continue
    const oldest = getJob(office, id)
    const job = oldest.state === 'queued' && nextInTurn(office, oldest)
    if (job && job.kind !== 'subagent' && !others.some((other) => mustFollow(job, other))) yield job
  }
}

/** The jobs that one job hands over run one after another, unless the brief asks otherwise. */
function mustFollow(job: Job, other: Job): boolean {
  return (
    job.parent !== null &&
    job.parent === other.parent &&
    job.kind === 'work' &&
    other.kind === 'work' &&
    !job.request.parallel
  )
}
