// All that the overview role can do to the record. None of it can make a verdict better.
import { hash } from 'node:crypto'
import { z } from 'zod'
import { getJob, jobTitle, type Job } from '../../jobs/jobs.ts'
import { prose } from '../../letters/letter.ts'
import { log } from '../../log/log.ts'
import { Refusal } from '../../refusal.ts'
import { defineTool, type Tool } from '../../tools/tool.ts'
import { headline } from '../../wording.ts'
import { checkSchema } from '../checks/checks.ts'
import { claimsOf, type Claim } from '../claims.ts'
import { raiseFinding } from '../findings.ts'
import { judge } from '../judge.ts'
import { normalise } from '../text.ts'
import { recordClaim, stands } from '../verify.ts'
import { lookUp } from './lookUp.ts'

const MOST_ADDED = 10

const id = z.string().min(1).max(200)
const line = z.string().trim().min(1).max(1000)
const offeredTo = (job: Job): boolean => job.kind === 'overview'

const addClaim = defineTool({
  name: 'add_claim',
  description:
    "Take up a fact that a job's summary states, in its exact words. The office runs the check. Paths start in that job's folder.",
  input: z.strictObject({ job: id, text: line, check: checkSchema.optional() }),
  offeredTo,
  step: ({ text }) => `Took up a claim: ${headline(text)}`,
  async run({ job: target, text, check = null }, { office, role }) {
    const job = getJob(office, target)
    if (job.state !== 'done' || !job.report?.letter) throw new Refusal('That job has no finished report.')
    if (!normalise(job.report.summary).includes(normalise(text)))
      throw new Refusal("The job's summary does not hold those words. Copy them exactly.")
    if (check?.kind === 'command') throw new Refusal('The overview runs no commands. Choose another check.')
    const assertion = { source: 'overview' as const, sentence: text, check, foundBy: role.id }
    const judgement = await judge(office, job, assertion)
    if (!stands(office, job)) throw new Refusal('That job has been sent back meanwhile.')
    const claims = claimsOf(office, job)
    if (claims.some((claim) => claim.sentence === text && JSON.stringify(claim.check) === JSON.stringify(check)))
      throw new Refusal('The job already has that claim.')
    if (claims.filter((claim) => claim.source === 'overview').length >= MOST_ADDED)
      throw new Refusal(`A job takes ${MOST_ADDED} added claims at most.`)
    office.store.transaction(() => {
      recordClaim(office, job, { ...assertion, ...judgement })
      if (judgement.verdict === 'contradicted') office.store.update('jobs', job.id, { needsOwner: 1 })
    })
    return { verdict: judgement.verdict, evidence: judgement.evidence.summary }
  },
})

const lower = defineTool({
  name: 'lower',
  description: 'Lower a verified claim to not verified. It cannot be undone.',
  input: z.strictObject({ claim: id, why: line }),
  offeredTo,
  step: ({ why }) => `Lowered a verdict: ${headline(why)}`,
  run({ claim: target, why }, { office, role }) {
    const claim = office.store.get<Claim>('SELECT * FROM claims WHERE id = ?', target)
    if (!claim) throw new Refusal(`There is no claim ${target}. look_up shows those of a job.`)
    if (claim.verdict !== 'verified')
      throw new Refusal(`That claim is ${claim.verdict}. Only a verified one can be lowered.`)
    office.store.transaction(() => {
      const withdrawn = { verdict: claim.verdict, at: claim.checkedAt }
      office.store.update('claims', claim.id, {
        verdict: 'not-verified',
        lowered: office.secrets.redact(why),
        withdrawn,
      })
      const text = `Withdrew "verified" from a claim of “${jobTitle(getJob(office, claim.job))}”: ${why}`
      log(office, { actor: role.id, kind: 'withdrawn-verdict', text, job: claim.job })
    })
    return { verdict: 'not-verified' }
  },
})

const flag = defineTool({
  name: 'flag',
  description: 'Tell the owner that the results of these jobs contradict each other.',
  input: z.strictObject({ jobs: z.array(id).min(1).max(10), text: line }),
  offeredTo,
  step: ({ text }) => `Found a contradiction: ${headline(text)}`,
  run({ jobs, text }, { office, role }) {
    const key = `contradiction:${hash(
      'sha1',
      jobs
        .map((one) => getJob(office, one).id)
        .toSorted()
        .join(),
    )}`
    const finding = { key, kind: 'contradiction', job: jobs[0], text: `${role.title} sees a contradiction: ${text}` }
    return { raised: raiseFinding(office, finding, role.id) }
  },
})

const conclude = defineTool({
  name: 'conclude',
  description: 'Finish this job, in place of report. The owner gets the text, and a link to the evidence of each job.',
  input: z.strictObject({ text: prose, jobs: z.array(id).max(20).optional() }),
  offeredTo,
  step: ({ text }) => `Concluded: ${headline(text)}`,
  run({ text, jobs = [] }, { office, job }) {
    const cites = [...new Set(jobs)].map((one) => getJob(office, one).id)
    office.store.update('jobs', job.id, { report: { summary: office.secrets.redact(text), claims: [], cites } })
    return { job: job.id }
  },
})

export const overviewTools: Tool[] = [lookUp, addClaim, lower, flag, conclude]
