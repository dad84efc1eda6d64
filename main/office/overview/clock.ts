import { alarm } from '../alarm.ts'
import { awayOf } from '../away/state.ts'
import { getJob } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { messageOf } from '../refusal.ts'
import { now } from '../store/store.ts'
import { claimsOf } from './claims.ts'
import { nextReportAt, writeDailyReport } from './daily.ts'
import { habitsOf, keepHabits } from './habits.ts'
import { recheck } from './verify.ts'

const REST_MS = 10 * 60_000

/** Keeps one timer, on the daily report or on the next check to try again, whichever comes first. */
export function watchOverview(office: Office): void {
  const { store, closing } = office
  if (!habitsOf(office).reportedAt) keepHabits(office, { reportedAt: now() })
  let reporting = false
  const trying = new Set<string>()

  const reportDue = (): number => {
    const { reportedAt = now(), hour, owed } = habitsOf(office)
    return reporting || awayOf(office) ? Infinity : owed ? 0 : nextReportAt(reportedAt, hour).getTime()
  }
  const retries = (): { job: string; due: number }[] =>
    store
      .all<{ job: string; at: string }>('SELECT job, retryAt AS at FROM claims WHERE retryAt IS NOT NULL')
      .flatMap(({ job, at }) => (trying.has(job) ? [] : { job, due: Date.parse(at) }))
  const aim = (): void => {
    if (closing.aborted) return
    const next = retries().reduce((soonest, { due }) => Math.min(soonest, due), reportDue())
    aimAt(next)
  }
  /** After a fault, such as a full disk, it rests before it is tried again. */
  const attend = (work: Promise<void>, over: () => void): void => {
    const release = (): void => (over(), aim())
    work.then(release, (error: unknown) => {
      if (closing.aborted) return
      console.error(`The overview stopped short: ${messageOf(error)}`)
      setTimeout(release, REST_MS).unref()
    })
  }
  const ring = (): void => {
    for (const { job, due } of retries()) {
      if (due > Date.now() || trying.has(job)) continue
      trying.add(job)
      attend(tryAgain(office, job), () => trying.delete(job))
    }
    if (reportDue() <= Date.now()) {
      reporting = true
      attend(writeDailyReport(office), () => (reporting = false))
    }
    aim()
  }
  const aimAt = alarm(office, ring)
  store.watch((tables) => (tables.has('claims') || tables.has('settings')) && aim())
  aim()
}

async function tryAgain(office: Office, id: string): Promise<void> {
  const job = getJob(office, id)
  // The claims of a report that has been sent back are history.
  office.store.run(
    'UPDATE claims SET retryAt = NULL WHERE retryAt IS NOT NULL AND job = ? AND report IS NOT ?',
    id,
    job.report?.letter,
  )
  await recheck(
    office,
    job,
    claimsOf(office, job).filter((claim) => claim.retryAt),
  )
}
