import { endJob } from '../jobs/ending.ts'
import { getJob, jobTitle, type Job } from '../jobs/jobs.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { findRole } from '../roles/roles.ts'
import { newId, now } from '../store/store.ts'
import { runCheck, statementOf } from './checks/checks.ts'
import { claimsOf, type Claim, type Verdict } from './claims.ts'
import { coverageGap } from './coverage.ts'

const SOURCES_KEPT = 200

type Assertion = Pick<Claim, 'source' | 'sentence' | 'check'>
type Judgement = Pick<Claim, 'verdict' | 'evidence'>

async function judge(office: Office, job: Job, { sentence, check }: Assertion): Promise<Judgement> {
  const role = findRole(office, job.role)
  if (!check || !role) {
    const summary = check
      ? 'Its role has left the office, so there are no rights to check it with'
      : 'No evidence given'
    return { verdict: 'not-verified', evidence: { statement: null, summary, sources: [] } }
  }
  const finding = await runCheck(check, { office, role, job })
  const gap = finding.outcome === 'passed' && sentence ? coverageGap(sentence, finding) : undefined
  const verdict: Verdict = gap
    ? 'not-verified'
    : ({ passed: 'verified', failed: 'contradicted', unchecked: 'not-verified' } as const)[finding.outcome]
  const summary = gap ? `${gap}. ${finding.summary}` : finding.summary
  return {
    verdict,
    evidence: { statement: statementOf(check), summary, sources: finding.sources.slice(0, SOURCES_KEPT) },
  }
}

function assertionsOf({ report, request }: Job): Assertion[] {
  return [
    ...(report?.claims ?? []).map(({ text, check }) => ({
      source: 'report' as const,
      sentence: text || null,
      check: check ?? null,
    })),
    ...(request.checks ?? []).map((check) => ({ source: 'brief' as const, sentence: null, check })),
  ]
}

/** Whether the job is still where it was when its checks began: the owner may have stopped it or sent it back. */
function stands(office: Office, job: Job): boolean {
  if (office.closing.aborted) return false
  const { state, report } = getJob(office, job.id)
  return state === job.state && report?.letter === job.report?.letter
}

/** Takes a job that has reported through its checks to done. Call it in the transaction that ends its run. */
export function concludeJob(office: Office, job: Job): void {
  if (assertionsOf(job).length === 0) return endJob(office, job.id, { state: 'done' })
  office.store.update('jobs', job.id, { state: 'checking' })
  office.store.afterCommit(() => void verify(office, { ...job, state: 'checking' }))
}

async function verify(office: Office, job: Job): Promise<void> {
  const claims = await Promise.all(
    assertionsOf(job).map(async (one) => ({ ...one, ...(await judge(office, job, one)) })),
  )
  if (!stands(office, job)) return
  office.store.transaction(() => {
    for (const { check, ...claim } of office.secrets.redact(claims)) {
      office.store.insert('claims', {
        ...claim,
        '"check"': check,
        id: newId('claim'),
        job: job.id,
        report: job.report?.letter,
        checkedAt: now(),
      })
      const text = claim.sentence ? `${claim.sentence}. ${claim.evidence.summary}` : claim.evidence.summary
      log(office, { actor: 'office', kind: claim.verdict, text, job: job.id })
    }
    endJob(office, job.id, { state: 'done' })
  })
}

/** Runs the checks of a finished job again. A verdict is withdrawn only if the result differs. */
export async function recheck(office: Office, job: Job): Promise<void> {
  const claims = claimsOf(office, job).filter((claim) => claim.check)
  const results = await Promise.all(claims.map(async (claim) => ({ claim, ...(await judge(office, job, claim)) })))
  if (!stands(office, job)) return
  office.store.transaction(() => {
    let [fell, rose] = [false, false]
    for (const { claim, verdict, evidence } of office.secrets.redact(results)) {
      const changed = verdict !== claim.verdict
      const withdrawn = changed ? { verdict: claim.verdict, at: claim.checkedAt } : claim.withdrawn
      office.store.update('claims', claim.id, { verdict, evidence, withdrawn, checkedAt: now() })
      if (!changed) continue
      fell ||= verdict === 'contradicted'
      rose ||= claim.verdict === 'contradicted'
      const text = `A recheck of “${jobTitle(job)}” withdrew "${claim.verdict}": it is now ${verdict}. ${evidence.summary}`
      log(office, { actor: 'office', kind: 'withdrawn-verdict', text, job: job.id })
    }
    if (fell || rose)
      office.store.update('jobs', job.id, { needsOwner: results.some((one) => one.verdict === 'contradicted') })
  })
}
