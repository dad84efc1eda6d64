import { getJob, hasEnded } from '../jobs/jobs.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { settingsOf } from '../settings/settings.ts'
import { now } from '../store/store.ts'
import { habitsOf, keepHabits } from './habits.ts'
import { markdownOf } from './markdown.ts'
import { startPass } from './role/passes.ts'
import { recheckSince, today } from './today.ts'

const LONGEST_PASS_MS = 10 * 60_000

export interface DailyReport {
  seq: number
  at: string
  headline: string
  markdown: string
}

/** The first time after `last` that the owner's clock shows the hour. */
export function nextReportAt(last: string, hour: number): Date {
  const next = new Date(last)
  next.setHours(hour, 0, 0, 0)
  if (next <= new Date(last)) next.setHours(24 + hour)
  return next
}

/** Checks the jobs since the last report again, lets the overview role read them, and keeps the report if it says anything. */
export async function writeDailyReport(office: Office): Promise<void> {
  const [since = now(), began] = [habitsOf(office).reportedAt, now()]
  await recheckSince(office, since)
  office.closing.throwIfAborted()
  const pass = !settingsOf(office).paused && startPass(office)
  if (pass) {
    const limit = AbortSignal.any([office.closing, AbortSignal.timeout(LONGEST_PASS_MS)])
    await office.store.until(() => hasEnded(getJob(office, pass)), limit).catch(() => office.closing.throwIfAborted())
  }
  const report = today(office, since)
  office.store.transaction(() => {
    keepHabits(office, { reportedAt: began, owed: false })
    if ([report.decide, report.stuck, report.done, report.findings].every((items) => items.length === 0)) return
    office.store.insert('dailyReports', { at: report.at, headline: report.headline, markdown: markdownOf(report) })
    log(office, { actor: 'office', kind: 'daily-report', text: `Wrote the daily report. ${report.headline}` })
  })
}

/** Newest first. */
export function dailyReports({ store }: Office, page: { before?: number | undefined; limit: number }): DailyReport[] {
  const before = page.before ?? Number.MAX_SAFE_INTEGER
  return store.all('SELECT * FROM dailyReports WHERE seq < ? ORDER BY seq DESC LIMIT ?', before, page.limit)
}
