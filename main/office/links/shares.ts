// A chain's bounds across offices. What is given to a far job is charged here at once, and what it did not use comes
// back with its result. So the offices together can never use more than the first brief had.
import { hash } from 'node:crypto'
import { bounds } from '../breakers/chains.ts'
import { capsOf, dayBudgets, type Budget } from '../budgets/caps.ts'
import { getJob } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { listRoles } from '../roles/roles.ts'
import { recall } from '../settings/settings.ts'
import { spawnedAs } from '../spawning/family.ts'
import type { Share } from './envelopes.ts'
import { findLink, isFar, partsOf } from './links.ts'

export function eachOf(value: (bound: keyof Share) => number): Share {
  const [jobs, runs, runningMs] = [value('jobs'), value('runs'), value('runningMs')]
  return { jobs, runs, runningMs, usd: value('usd'), tokens: value('tokens') }
}

/** What a chain may use in this office. */
export function wholeOf(office: Office, budgetUsd?: number): Share {
  const { chainUsd, chainTokens } = capsOf(office)
  const { jobs, runs, runningHours } = bounds
  return { jobs, runs, runningMs: runningHours * 3_600_000, usd: budgetUsd ?? chainUsd, tokens: chainTokens }
}

export function leftOf(office: Office, chain: string): Share {
  const whole = wholeOf(office, getJob(office, chain).request.budgetUsd)
  const used = office.store.get<Share>('SELECT * FROM chains WHERE id = ?', chain)
  return eachOf((bound) => Math.max(0, whole[bound] - (used?.[bound] ?? 0)))
}

/** For a role that was spawned in a region: its parent's budget for today, which it draws on as one here would. */
export function spawnersDay(office: Office, role: string): Budget | undefined {
  const parent = spawnedAs(office, role)?.parent
  return parent ? dayBudgets(office, role).find(({ account }) => account === `role ${parent}`) : undefined
}

/** A brief to a far role takes all of its bounds along. A handover takes half of what is left, also of a spawner's day. */
export function shareFor(office: Office, job: { id: string; chain: string; role: string }): Share {
  const left = leftOf(office, job.chain)
  const part = job.id === job.chain ? 1 : 0.5
  const share = eachOf((bound) => (bound === 'usd' ? left.usd * part : Math.floor(left[bound] * part)))
  const day = spawnersDay(office, job.role)
  if (!day) return share
  const half = (bound: 'usd' | 'tokens'): number => Math.min(share[bound], (day.cap[bound] - day.spent[bound]) / 2)
  return { ...share, usd: half('usd'), tokens: Math.floor(half('tokens')) }
}

/** A negative amount gives back. */
export function charge({ store }: Office, chain: string, { jobs, runs, runningMs, usd, tokens }: Share): void {
  store.run(
    `UPDATE chains SET jobs = max(0, jobs + ?), runs = max(0, runs + ?), runningMs = max(0, runningMs + ?),
     usd = max(0, usd + ?), tokens = max(0, tokens + ?) WHERE id = ?`,
    jobs,
    runs,
    runningMs,
    usd,
    tokens,
    chain,
  )
}

/** A name for a role that is the same in every office, and tells one that does not know the role nothing. */
export function markOf(office: Office, role: string): string {
  if (role.startsWith('~')) return role.slice(1)
  const { role: id, machine } = partsOf(role)
  const holder = isFar(role) ? findLink(office, machine) : recall<{ fingerprint: string }>(office, 'link certificate')
  return hash('sha256', `${holder?.fingerprint} ${id}`).slice(0, 20)
}

/** A line of descent in this office's own ids, so that a role is counted wherever the work has been. */
export function descentFrom(office: Office, marks: string[]): string[] {
  const known = new Map(listRoles(office).map(({ id }) => [markOf(office, id), id]))
  return marks.map((mark) => known.get(mark) ?? `~${mark}`)
}
