import { isDeepStrictEqual } from 'node:util'
import { getJob } from '../jobs/jobs.ts'
import { openWait, settle } from '../jobs/waits.ts'
import { identityOf } from '../letters/letters.ts'
import { log } from '../log/log.ts'
import { levelOf } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'
import { newId, now } from '../store/store.ts'
import { enforceRules } from '../teaching/enforce.ts'
import { END_THE_RUN, type Actor } from '../tools/tool.ts'
import { actionKindOf, hashOf, type Action, type Frozen } from './action.ts'
import { approvalTitle, closeApproval, getApproval, latestExpiry, outcomeEvent, type Approval } from './approvals.ts'
import { basisOf } from './basis.ts'
import { freezeFiles, refuseEmpty, withTarget } from './freeze.ts'
import { reviewerOf } from './review.ts'

export interface Terms {
  key?: string | undefined
  /** A role may bring the expiry forward, never put it off. */
  expires?: string | undefined
  basedOn?: string[] | undefined
  finish?: boolean | undefined
}

/** A job cannot bury the owner in cards. */
const MOST_OPEN_PER_JOB = 100

/** Freezes an action and puts it before a reviewer or the owner. The job waits for the outcome. */
export async function requestApproval(
  actor: Actor,
  action: Action,
  why: string,
  { key, expires, basedOn, finish }: Terms = {},
): Promise<object> {
  const { office, job, role } = actor
  const latest = latestExpiry(office)
  const expiresAt = expires && Date.parse(expires) < Date.parse(latest) ? new Date(expires).toISOString() : latest
  if (expiresAt <= now()) throw new Refusal(`expires: ${expires} has passed. It is now ${now()}.`)
  const basis = basedOn && basisOf(actor, basedOn)
  const frozen = await withTarget(actor, { action, files: await freezeFiles(actor, action), target: undefined })
  refuseEmpty(office, frozen)
  refuseBarredItems(actor, frozen)
  await enforceRules(actor, frozen)
  const warnings = await (await import('./warnings.ts')).contentWarnings(office, frozen)
  const identity = identityOf(job, 'proposal', [action, frozen.files], key)
  return office.store.transaction(() => {
    // Freezing takes time, in which the job may have been stopped.
    const { state, report } = getJob(office, job.id)
    if (state !== 'working' || report) throw new Refusal('This job has ended, so it cannot propose anything.')
    const twin = twinOf(actor, identity)
    if (twin) {
      const opened = openWait(office, job.id, 'approval', twin.id, twin.expiresAt)
      // It expired, which ended the job's wait, and the owner has brought it back.
      if (!opened && !twin.endedAt)
        office.store.run(
          `UPDATE waits SET open = 1 WHERE job = ? AND +kind = 'approval' AND subject = ?`,
          job.id,
          twin.id,
        )
      if (opened && twin.endedAt) settle(office, 'approval', twin.id, outcomeEvent(twin))
      return {
        approval: twin.id,
        state: twin.state,
        duplicate: true,
        ...(!isDeepStrictEqual(twin.proposed, action) && {
          note: 'This key belongs to an earlier, different action, which stands. This one was not proposed.',
        }),
        ...((opened || !twin.endedAt) && { next: END_THE_RUN }),
      }
    }
    if (
      office.store.number('SELECT count(*) FROM approvals WHERE job = ? AND endedAt IS NULL', job.id) >=
      MOST_OPEN_PER_JOB
    ) {
      throw new Refusal(`This job already has ${MOST_OPEN_PER_JOB} actions waiting. ${END_THE_RUN}`)
    }
    const id = newId('approval')
    withdrawFailed(actor, identity, action)
    office.store.insert('approvals', {
      id,
      job: job.id,
      role: role.id,
      wakeUp: job.wakeUps,
      identity,
      why: office.secrets.redact(why),
      proposed: action,
      frozen,
      hash: hashOf(frozen),
      warnings,
      state: action.kind !== 'tool.call' && reviewerOf(office, role) ? 'in-review' : 'waiting',
      basis,
      endsJob: finish === true,
      timeBound: expiresAt !== latest,
      proposedAt: now(),
      expiresAt,
    })
    openWait(office, job.id, 'approval', id, expiresAt)
    const text = `Proposed: ${approvalTitle(office, getApproval(office, id))}`
    log(office, {
      actor: role.id,
      kind: 'proposed',
      text,
      job: job.id,
      detail: { approval: id, action, files: frozen.files, why },
    })
    return { approval: id, next: END_THE_RUN }
  })
}

/** What a role may never do once, it may not do many times: `never: [email.send(*@rival.com)]` binds a mailing too. */
function refuseBarredItems({ office, role }: Actor, frozen: Frozen): void {
  if (role.permissions.never.length === 0 && !role.disallowedTools) return
  for (const item of actionKindOf(office, frozen.action.kind).items?.(frozen) ?? [])
    refuseBarred({ office, role }, item.frozen().action)
}

export function refuseBarred({ office, role }: Omit<Actor, 'job'>, action: Action): void {
  const subjects = [action.connection ?? '', ...(actionKindOf(office, action.kind).subjects?.(action) ?? [])]
  if (levelOf(role, { ability: action.kind, subjects, otherwise: 'approval' }) === 'never') {
    throw new Refusal(
      `${role.title} may never propose this ${action.kind}: its personnel file says so. Tell the owner in your report.`,
    )
  }
}

/** A failed send that its role proposes anew must not also be retried, or both would go out. */
function withdrawFailed({ office, job }: Actor, identity: string, action: Action): void {
  const failed = office.store.all<Approval>(
    `SELECT * FROM approvals WHERE (state = 'failed' OR (state = 'waiting' AND broughtBack = 1))
     AND (identity = ? OR (job = ? AND proposed = ?))`,
    identity,
    job.id,
    action,
  )
  for (const approval of failed)
    closeApproval(office, approval, 'withdrawn', 'office', { note: 'It was proposed again.' })
}

/** A key is free again once its action is known not to have gone out, so that a corrected one can carry it. */
function twinOf({ office, job }: Actor, identity: string): Approval | undefined {
  return office.store.get<Approval>(
    `SELECT * FROM approvals WHERE identity = ?
     AND (state IN ('in-review', 'waiting', 'sending', 'sent', 'unknown') OR (job = ? AND wakeUp = ?)) ORDER BY seq DESC`,
    identity,
    job.id,
    job.wakeUps,
  )
}
