import type { Request } from '../letters/letter.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import type { Role } from '../roles/roles.ts'
import { stopFrom } from '../jobs/ending.ts'
import type { Job } from '../jobs/jobs.ts'

/** What every chain may use before the owner has to renew it. */
export const bounds = { hops: 25, jobs: 200, turnsOfOneRole: 4, sameLetter: 4, runs: 600, runningHours: 12, retries: 2 }

interface Chain {
  jobs: number
  runs: number
  runningMs: number
  /** The last job from before the owner renewed the chain's bounds. */
  renewedAfter: number
  tripped: string | null
}

function chainOf({ store }: Office, job: Job): Chain {
  return (
    store.get<Chain>('SELECT * FROM chains WHERE id = ?', job.chain) ?? {
      jobs: 0,
      runs: 0,
      runningMs: 0,
      renewedAfter: 0,
      tripped: null,
    }
  )
}

/** The bound that one more job under `job` would pass, in the owner's words. A subagent goes to no other role. */
export function exceededByChild(office: Office, job: Job, to?: Role, letter?: Request): string | undefined {
  const chain = chainOf(office, job)
  if (chain.tripped) return chain.tripped
  if (chain.jobs >= bounds.jobs) return `One brief had led to ${bounds.jobs} jobs, which is the limit.`
  if (!to) return undefined
  if (job.descent.filter((role) => role === to.id).length >= bounds.turnsOfOneRole) {
    return `The work was going round in a loop: it had already come to ${to.title} ${bounds.turnsOfOneRole} times.`
  }
  if (job.descent.length > bounds.hops) return `The work had been handed on ${bounds.hops} times, which is the limit.`
  const repeats = office.store.number(
    `SELECT count(DISTINCT parentWakeUp) FROM jobs
     WHERE parent = ? AND parentWakeUp < ? AND +seq > ? AND +role = ? AND request ->> 'goal' = ? AND request ->> 'context' IS ?`,
    job.id,
    job.wakeUps,
    chain.renewedAfter,
    to.id,
    letter?.goal,
    letter?.context,
  )
  return repeats >= bounds.sameLetter
    ? `The same letter was going round: ${to.title} had been asked the same thing ${repeats} times.`
    : undefined
}

/** Stops the chain, and refuses, if one more job would pass a bound. Call it outside a transaction, which the refusal would undo. */
export function admitChild(office: Office, job: Job, to?: Role, letter?: Request): void {
  const exceeded = exceededByChild(office, job, to, letter)
  if (!exceeded) return
  breakChain(office, job.chain, exceeded)
  throw new Refusal(`${exceeded} The whole chain has been stopped, and the owner is told.`)
}

/** The bound that one more run would pass. */
export function exceededByRun(office: Office, job: Job): string | undefined {
  const chain = chainOf(office, job)
  if (chain.runs >= bounds.runs) return `One brief had led to ${bounds.runs} runs, which is the limit.`
  if (chain.runningMs >= bounds.runningHours * 3_600_000) {
    return `The work on one brief had run for ${bounds.runningHours} hours, which is the limit.`
  }
  return undefined
}

/** Stops every open job of the chain, and tells the owner once. */
export function breakChain(office: Office, chain: string, why: string): void {
  office.store.transaction(() => {
    if (!office.store.run('UPDATE chains SET tripped = ? WHERE id = ? AND tripped IS NULL', why, chain)) return
    log(office, { actor: 'office', kind: 'breaker', text: `A breaker stopped a chain. ${why}`, job: chain })
    stopFrom(office, chain, why, 'office')
    office.store.update('jobs', chain, { needsOwner: 1 })
  })
}
