import { isDeepStrictEqual } from 'node:util'
import { endJob } from '../jobs/ending.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { messageOf, parseOrRefuse, Refusal } from '../refusal.ts'
import { now } from '../store/store.ts'
import { witnessLog } from '../store/witness.ts'
import { actionKindOf, hashOf, type Frozen } from './action.ts'
import {
  approvalTitle,
  authorOf,
  closeApproval,
  getApproval,
  haltItems,
  hasExpired,
  standings,
  type Approval,
  type ApprovalState,
} from './approvals.ts'
import { outdated } from './basis.ts'
import { accessFor, aimAfterEdit, freezeFiles, isUnchanged, refuseEmpty, withTarget } from './freeze.ts'
import { queueItems } from './items.ts'
import { recordSent, send } from './sender.ts'

const SIGNABLE: ApprovalState[] = ['waiting', 'failed']

/** The approval, if it is in one of these states and still what the owner saw. */
function expect(office: Office, id: string, states: ApprovalState[], seen?: string): Approval {
  const approval = getApproval(office, id)
  const title = `“${approvalTitle(office, approval)}”`
  if (!states.includes(approval.state)) throw new Refusal(`${title} ${standings[approval.state]}.`)
  if (seen !== undefined && seen !== approval.hash)
    throw new Refusal(`${title} has changed since you saw it. Look at it again.`)
  return approval
}

/** Makes this the wording that waits for a signature, unless the owner has decided in the meantime. */
async function refreeze(
  office: Office,
  { id, hash }: Approval,
  frozen: Frozen,
  actor: string,
  what: string,
): Promise<void> {
  const warnings = await (await import('./warnings.ts')).contentWarnings(office, frozen)
  const { job } = expect(office, id, SIGNABLE, hash)
  office.store.transaction(() => {
    // A signature on an earlier wording, whose send failed, is not one on this.
    office.store.update('approvals', id, { frozen, hash: hashOf(frozen), warnings, signedAt: null })
    const text = `${what}: ${approvalTitle(office, { frozen })}`
    log(office, { actor, kind: 'changed', text, job, detail: { approval: id, action: frozen.action } })
  })
}

/** Replaces fields of the action, or with null drops them, and returns the hash of the new wording. The owner's own edit needs no new review. */
export async function editApproval(office: Office, id: string, seen: string, changes: object): Promise<string> {
  const approval = expect(office, id, SIGNABLE, seen)
  const before = approval.frozen
  const kind = actionKindOf(office, before.action.kind)
  const fields = Object.entries({ ...before.action, ...changes }).filter(
    ([name, value]) => value !== null || !(name in changes),
  )
  const action = parseOrRefuse(kind.schema, Object.fromEntries(fields), 'The edited action')
  const author = authorOf(office, approval)
  const files = isUnchanged(before.action, action, kind.fileFields)
    ? before.files
    : await freezeFiles(author, action, before.files)
  const frozen = await aimAfterEdit(author, { action, files }, before)
  refuseEmpty(office, frozen)
  await refreeze(office, approval, frozen, 'owner', 'Edited')
  return hashOf(frozen)
}

/** Signs what has this hash, and starts sending it. A send that certainly failed may be signed again. */
export async function signApproval(office: Office, id: string, seen: string): Promise<void> {
  const unsigned = expect(office, id, SIGNABLE, seen)
  const title = approvalTitle(office, unsigned)
  const settings = (): unknown => accessFor(office, unsigned.frozen.action).settings
  const looked = settings()
  const current = await withTarget(authorOf(office, unsigned), unsigned.frozen).catch((error: unknown) => {
    throw new Refusal(
      `Nothing was sent: the destination of “${title}” cannot be checked. ${office.secrets.redact(messageOf(error))}`,
    )
  })
  const approval = expect(office, id, SIGNABLE, seen)
  if (hasExpired(office, approval)) {
    expireApproval(office, approval)
    throw new Refusal(`“${title}” has expired, so it was not sent.`)
  }
  const stale = outdated(authorOf(office, approval), approval.basis)
  if (stale) {
    closeUnsent(office, approval, 'returned', 'office', stale)
    throw new Refusal(`Nothing was sent, and “${title}” has gone back to its role. ${stale}`)
  }
  if (hashOf(current) !== seen || !isDeepStrictEqual(settings(), looked)) {
    await refreeze(office, approval, current, 'office', 'Its destination changed, so it is back with you')
    throw new Refusal(
      `Nothing was sent: the destination of “${title}” has changed since it was proposed. Look at it again.`,
    )
  }
  // Recorded before the send: after a crash, "sending" means that we cannot know.
  office.store.transaction(() => {
    office.store.update('approvals', id, {
      state: 'sending',
      note: null,
      needsOwner: 0,
      signedAt: now(),
      endedAt: null,
    })
    queueItems(office, id, approval.frozen)
    const detail = { approval: id, hash: seen, ...approval.frozen }
    log(office, { actor: 'owner', kind: 'signed', text: `Countersigned: ${title}`, job: approval.job, detail })
  })
  witnessLog(office)
  void send(office, approval)
}

/** Closes an approval that has not gone out, and with it any review that is under way. */
function closeUnsent(
  office: Office,
  approval: Approval,
  state: 'returned' | 'rejected' | 'expired' | 'unknown',
  actor: string,
  note?: string,
): void {
  office.store.transaction(() => {
    closeApproval(office, approval, state, actor, { note })
    const reason = `What it was reviewing ${standings[state]}.`
    if (approval.reviewJob) endJob(office, approval.reviewJob, { state: 'stopped', reason })
  })
}

export function expireApproval(office: Office, approval: Approval): void {
  closeUnsent(office, approval, 'expired', 'office')
}

export function declineApproval(office: Office, id: string, state: 'returned' | 'rejected', note?: string): void {
  const approval = expect(office, id, state === 'rejected' ? ['in-review', ...SIGNABLE] : ['in-review', 'waiting'])
  closeUnsent(office, approval, state, 'owner', note)
}

/** Stops a batch or a mailing that is going out, or waits for its time. */
export function stopSending(office: Office, id: string): void {
  const approval = expect(office, id, ['sending'])
  office.store.transaction(() => {
    if (!haltItems(office, id, 'You stopped it.')) throw new Refusal('The last of it is already on its way.')
    log(office, {
      actor: 'owner',
      kind: 'changed',
      text: `Stopped the rest of: ${approvalTitle(office, approval)}`,
      job: approval.job,
    })
  })
}

/** Sends the owner's own address a test of what they saw, and returns that address. */
export async function sendTrial(office: Office, id: string, seen: string): Promise<string> {
  const { frozen, job } = expect(office, id, ['in-review', ...SIGNABLE], seen)
  const trying = actionKindOf(office, frozen.action.kind).trial?.(frozen, accessFor(office, frozen.action))
  if (!trying) throw new Refusal('Only a mailing can be sent as a test.')
  const to = await trying.catch((error: unknown) => {
    throw new Refusal(`The test failed. ${office.secrets.redact(messageOf(error))}`)
  })
  log(office, { actor: 'owner', kind: 'test', text: `Sent a test to ${to}`, job, detail: { approval: id, hash: seen } })
  return to
}

/** For an office that comes from a backup: whatever could still be sent then may have been sent since. */
export function doubtOpenApprovals(office: Office): void {
  const note = 'The office was restored from a backup, and it may have been sent since that was made.'
  const open = `SELECT * FROM approvals WHERE state IN ('in-review', 'waiting', 'sending', 'failed')`
  for (const approval of office.store.all<Approval>(open)) closeUnsent(office, approval, 'unknown', 'office', note)
}

/** The owner has seen who did not get a send that only partly went out. */
export function acknowledgeApproval(office: Office, id: string): void {
  office.store.update('approvals', expect(office, id, ['sent']).id, { needsOwner: 0 })
}

/** The owner has found out whether a send of unknown outcome arrived. */
export function settleApproval(office: Office, id: string, arrived: boolean): void {
  const approval = expect(office, id, ['unknown'])
  if (arrived) recordSent(office, approval, 'owner', { text: 'The owner confirmed that it arrived.' })
  else closeApproval(office, approval, 'failed', 'owner', { note: 'You confirmed that it did not arrive.' })
}
