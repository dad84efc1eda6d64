import { getJob, jobTitle } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { titleOf } from '../roles/roles.ts'
import { capsOf, type Caps } from './caps.ts'
import { dayOf, spendToday, type Spend } from './spend.ts'

const DAY_MS = 86_400_000

export interface SpendReport {
  caps: Caps
  today: Spend
  /** Oldest first, with the days on which nothing was spent. */
  days: (Spend & { day: string })[]
  roles: (Spend & { role: string; title: string; todayUsd: number })[]
  /** The dearest briefs, each with all that stemmed from it. */
  briefs: (Spend & { job: string; title: string; roleTitle: string })[]
}

export function spendReport(office: Office, length: number): SpendReport {
  const noon = new Date().setHours(12, 0, 0, 0)
  const days = Array.from({ length }, (_, index) => dayOf(new Date(noon - (length - 1 - index) * DAY_MS)))
  const sums = <Row>(by: string, from: string, since: unknown): (Row & Spend)[] =>
    office.store.all(
      `SELECT ${by}, total(usd) AS usd, total(tokens) AS tokens FROM ${from} >= ? GROUP BY +${by} ORDER BY 2 DESC, 3 DESC LIMIT 400`,
      since,
    )
  const byDay = new Map(sums<{ day: string }>('day', 'spend WHERE day', days[0]).map((row) => [row.day, row]))
  return {
    caps: capsOf(office),
    today: spendToday(office),
    days: days.map((day) => byDay.get(day) ?? { day, usd: 0, tokens: 0 }),
    roles: sums<{ role: string }>('role', 'spend WHERE day', days[0]).map((row) => ({
      ...row,
      title: titleOf(office, row.role),
      todayUsd: spendToday(office, row.role).usd,
    })),
    briefs: sums<{ chain: string }>('chain', 'usage WHERE at', new Date(`${days[0]}T00:00`).toISOString())
      .slice(0, 20)
      .map(({ chain, ...spend }) => {
        const job = getJob(office, chain)
        return { ...spend, job: chain, title: jobTitle(job), roleTitle: titleOf(office, job.role) }
      }),
  }
}
