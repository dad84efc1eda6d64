import type { Budget } from '../budgets/caps.ts'
import { spendToday, sumOf, type Spend } from '../budgets/spend.ts'
import { getJob } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { findLink, isFar, partsOf } from './links.ts'

function lastMidnight(): string {
  return new Date(new Date().setHours(0, 0, 0, 0)).toISOString()
}

const SPAWNED_FAR = `spawned WHERE parent = ? AND id LIKE '%@%'`

/** A role's spend of today, with what those that it spawned in regions have used, or hold as their jobs' shares. */
export function spendEverywhere(office: Office, role: string): Spend {
  const here = spendToday(office, role)
  if (!office.store.number(`SELECT count(*) FROM ${SPAWNED_FAR}`, role)) return here
  const used = sumOf(office, `usage WHERE at >= ? AND role IN (SELECT id FROM ${SPAWNED_FAR})`, lastMidnight(), role)
  const held = sumOf(
    office,
    `(SELECT share ->> 'usd' AS usd, share ->> 'tokens' AS tokens FROM farJobs
      WHERE way = 'out' AND standing != 'over' AND party IN (SELECT id FROM ${SPAWNED_FAR}))`,
    role,
  )
  return { usd: here.usd + used.usd + held.usd, tokens: here.tokens + used.tokens + held.tokens }
}

/** For a chain that another office began: what all of that office's work may spend here today. */
export function linkBudgets(office: Office, chain: string): Budget[] {
  const { sender } = getJob(office, chain)
  const link = isFar(sender) ? findLink(office, partsOf(sender).machine) : undefined
  if (!link) return []
  const theirs = `usage WHERE at >= ? AND EXISTS (SELECT 1 FROM farJobs WHERE job = usage.chain AND link = ? AND way = 'in')`
  return [
    {
      scope: 'day',
      account: `link ${link.id}`,
      name: `Today's budget for work from ${link.id}`,
      cap: { usd: link.offer.dayUsd, tokens: link.offer.dayTokens },
      spent: sumOf(office, theirs, lastMidnight(), link.id),
    },
  ]
}
