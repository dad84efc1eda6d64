import type { Job } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import type { Source } from './checks/check.ts'
import type { Check } from './checks/checks.ts'

export type Verdict = 'verified' | 'not-verified' | 'contradicted'

export interface Evidence {
  /** What the check asks, worded by the office. */
  statement: string | null
  /** What was found, in one line. */
  summary: string
  /** Problems first. */
  sources: Source[]
}

export interface Claim {
  id: string
  job: string
  /** From the role's report, or a "done when" of the brief. */
  source: 'report' | 'brief'
  /** The agent's own words. */
  sentence: string | null
  check: Check | null
  verdict: Verdict
  evidence: Evidence
  /** The verdict that a recheck overturned. */
  withdrawn: { verdict: Verdict; at: string } | null
  checkedAt: string
}

/** A claim as agents and scripts get it. */
export interface ClaimResult {
  text: string
  verdict: Verdict
  evidence: string
}

/** The claims of the job's present report, in its order, then the brief's checks. */
export function claimsOf({ store }: Office, { report }: Job): Claim[] {
  return report?.letter ? store.all('SELECT * FROM claims WHERE report = ? ORDER BY seq', report.letter) : []
}

export function resultOf({ sentence, verdict, evidence }: Claim): ClaimResult {
  const words = evidence.sources
    .filter((source) => source.outcome === 'failed')
    .slice(0, 5)
    .flatMap(({ name, excerpts: [one] = [] }) => (one ? `${name} reads “${one.before}${one.match}${one.after}”` : []))
  return { text: sentence ?? evidence.statement ?? '', verdict, evidence: [evidence.summary, ...words].join('\n') }
}

export function claimResults(office: Office, job: Job): ClaimResult[] {
  return claimsOf(office, job).map(resultOf)
}

export function tally(claims: { verdict: Verdict }[]): Record<Verdict, number> {
  const count = (verdict: Verdict): number => claims.filter((claim) => claim.verdict === verdict).length
  return { verified: count('verified'), 'not-verified': count('not-verified'), contradicted: count('contradicted') }
}

/** A job is only as good as its worst claim, and one with no claims is not verified. */
export function verdictOf(claims: { verdict: Verdict }[]): Verdict {
  const { verified, contradicted } = tally(claims)
  return contradicted > 0 ? 'contradicted' : verified > 0 && verified === claims.length ? 'verified' : 'not-verified'
}
