import type { Office } from '../office.ts'
import type { Share } from './envelopes.ts'

/** One trip of a job between two offices. A job that is sent back makes another. */
export interface FarJob {
  link: string
  /** Both offices know the trip by this. */
  lane: string
  job: string
  /** "out": the job is this office's and its holder is far. "in": a role here holds it for the other office. */
  way: 'out' | 'in'
  /** The far party: the holder of one that went out, the sender of one that came in. */
  party: string
  share: Share
  wanted: string[]
  standing: 'working' | 'waiting' | 'over'
}

export const NOTHING: Share = { jobs: 0, runs: 0, runningMs: 0, usd: 0, tokens: 0 }

export function farJobOn({ store }: Office, link: string, lane: string): FarJob | undefined {
  return store.get<FarJob>('SELECT * FROM farJobs WHERE link = ? AND lane = ?', link, lane)
}

/** The latest trip that this job made with this far party. */
export function farJobWith({ store }: Office, job: string | null, party: string): FarJob | undefined {
  return store.get<FarJob>('SELECT * FROM farJobs WHERE job = ? AND party = ? ORDER BY seq DESC', job, party)
}

/** For a chain whose bounds are renewed. Its shares are no longer charged to it, so nothing of them may come back. */
export function writeOffShares({ store }: Office, chain: string): void {
  const ofChain = `way = 'out' AND job IN (SELECT id FROM jobs WHERE chain = ?)`
  store.run(`UPDATE farJobs SET share = ? WHERE ${ofChain}`, NOTHING, chain)
}

export function setStanding({ store }: Office, { link, lane }: FarJob, standing: FarJob['standing']): void {
  store.run('UPDATE farJobs SET standing = ? WHERE link = ? AND lane = ?', standing, link, lane)
}
