import type { Budget } from '../budgets/caps.ts'
import { sumOf } from '../budgets/spend.ts'
import { getJob } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { findLink, isFar, partsOf } from './links.ts'

/** For a chain that another office began: what all of that office's work may spend here today. */
export function linkBudgets(office: Office, chain: string): Budget[] {
  const { sender } = getJob(office, chain)
  const link = isFar(sender) ? findLink(office, partsOf(sender).machine) : undefined
  if (!link) return []
  const midnight = new Date(new Date().setHours(0, 0, 0, 0)).toISOString()
  const theirs = `usage WHERE at >= ? AND EXISTS (SELECT 1 FROM farJobs WHERE job = usage.chain AND link = ? AND way = 'in')`
  return [
    {
      scope: 'day',
      account: `link ${link.id}`,
      name: `Today's budget for work from ${link.id}`,
      cap: { usd: link.offer.dayUsd, tokens: link.offer.dayTokens },
      spent: sumOf(office, theirs, midnight, link.id),
    },
  ]
}
