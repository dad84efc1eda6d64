import { endJob } from '../jobs/ending.ts'
import { getJob } from '../jobs/jobs.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { parseOrRefuse, Refusal } from '../refusal.ts'
import { roleNamed } from '../roles/roles.ts'
import { now } from '../store/store.ts'
import { actionKindOf, hashOf, type Frozen } from './action.ts'
import { approvalTitle, closeApproval, getApproval, standings, type Approval, type ApprovalState } from './approvals.ts'
import { freezeFiles, withTarget } from './freeze.ts'
import { send } from './sender.ts'

/** The approval, if it is in one of these states and still what the owner saw. */
function expect(office: Office, id: string, states: ApprovalState[], seen?: string): Approval {
  const approval = getApproval(office, id)
  const title = `“${approvalTitle(office, approval)}”`
  if (!states.includes(approval.state)) throw new Refusal(`${title} ${standings[approval.state]}.`)
  if (seen !== undefined && seen !== approval.hash)
    throw new Refusal(`${title} has changed since you saw it. Look at it again.`)
  return approval
}

function refreeze(office: Office, approval: Approval, frozen: Frozen, actor: string, what: string): void {
  office.store.transaction(() => {
    office.store.update('approvals', approval.id, { frozen, hash: hashOf(frozen) })
    const text = `${what}: ${approvalTitle(office, { frozen })}`
    log(office, {
      actor,
      kind: 'changed',
      text,
      job: approval.job,
      detail: { approval: approval.id, action: frozen.action },
    })
  })
}

/** Replaces fields of the action, and returns the hash of the new wording. The owner's own edit needs no new review. */
export async function editApproval(office: Office, id: string, seen: string, changes: object): Promise<string> {
  const approval = expect(office, id, ['waiting'], seen)
  const before = approval.frozen
  const kind = actionKindOf(office, before.action.kind)
  const action = parseOrRefuse(kind.schema, { ...before.action, ...changes }, 'The edited action')
  const sameFiles = (kind.fileFields ?? []).every(
    (field) => JSON.stringify(action[field]) === JSON.stringify(before.action[field]),
  )
  const actor = { office, role: roleNamed(office, approval.role), job: getJob(office, approval.job) }
  // A file that the owner has seen stays as it was, even if the role has changed its own since.
  const seenOr = (file: Frozen['files'][number]): typeof file =>
    before.files.find((one) => one.name === file.name) ?? file
  const files = sameFiles ? before.files : (await freezeFiles(actor, action)).map(seenOr)
  const fresh = await withTarget(office, { action, files })
  // An edit must not paper over a target that has moved on: signing is what notices that.
  const frozen =
    sameFiles && action.connection === before.action.connection ? { ...fresh, target: before.target } : fresh
  refreeze(office, expect(office, id, ['waiting'], seen), frozen, 'owner', 'Edited')
  return hashOf(frozen)
}

/** Signs what has this hash, and starts sending it. A send that certainly failed may be signed again. */
export async function signApproval(office: Office, id: string, seen: string): Promise<void> {
  const current = await withTarget(office, expect(office, id, ['waiting', 'failed'], seen).frozen)
  const approval = expect(office, id, ['waiting', 'failed'], seen)
  const title = approvalTitle(office, approval)
  if (approval.expiresAt <= now()) {
    closeApproval(office, approval, 'expired', 'office')
    throw new Refusal(`“${title}” has expired, so it was not sent.`)
  }
  if (hashOf(current) !== seen) {
    refreeze(office, approval, current, 'office', 'Its destination changed, so it is back with you')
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
    const detail = { approval: id, hash: seen, ...approval.frozen }
    log(office, { actor: 'owner', kind: 'signed', text: `Countersigned: ${title}`, job: approval.job, detail })
  })
  void send(office, approval)
}

export function declineApproval(office: Office, id: string, state: 'returned' | 'rejected', note?: string): void {
  const approval = expect(
    office,
    id,
    state === 'rejected' ? ['in-review', 'waiting', 'failed'] : ['in-review', 'waiting'],
  )
  office.store.transaction(() => {
    closeApproval(office, approval, state, 'owner', { note })
    if (approval.reviewJob) endJob(office, approval.reviewJob, { state: 'stopped', reason: 'You decided first.' })
  })
}

/** The owner has found out whether a send of unknown outcome arrived. */
export function settleApproval(office: Office, id: string, arrived: boolean): void {
  const approval = expect(office, id, ['unknown'])
  if (arrived) closeApproval(office, approval, 'sent', 'owner', { receipt: { text: 'You confirmed that it arrived.' } })
  else closeApproval(office, approval, 'failed', 'owner', { note: 'You confirmed that it did not arrive.' })
}
