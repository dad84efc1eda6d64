import { post } from '../letters/letters.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { messageOf } from '../refusal.ts'
import { findRole } from '../roles/roles.ts'
import { actionKindOf, NotSent, type Receipt, type Sending } from './action.ts'
import { approvalTitle, authorOf, closeApproval, type Approval } from './approvals.ts'
import { accessFor } from './freeze.ts'

/** Sends a signed action, once, and records what came of it. */
export async function send(office: Office, approval: Approval): Promise<void> {
  const steps: (() => Promise<void>)[] = []
  let receipt: Receipt
  try {
    const sending = prepare(office, approval, (step) => void steps.push(step))
    receipt = await actionKindOf(office, approval.frozen.action.kind).send(approval.frozen, sending)
  } catch (error) {
    const outcome = error instanceof NotSent ? 'failed' : 'unknown'
    if (!office.closing.aborted) closeApproval(office, approval, outcome, 'office', { note: messageOf(error) })
    return
  }
  if (office.closing.aborted) return
  office.store.transaction(() => {
    recordSent(office, approval, 'office', receipt)
    if (steps.length > 0) office.store.update('approvals', approval.id, { finishing: 1 })
  })
  for (const step of steps) await step().catch((error: unknown) => amend(office, approval, receipt, messageOf(error)))
  if (steps.length > 0 && !office.closing.aborted) office.store.update('approvals', approval.id, { finishing: 0 })
}

export function recordSent(office: Office, approval: Approval, actor: string, receipt: Receipt): void {
  const { id, role, job } = approval
  office.store.transaction(() => {
    const awaited = `SELECT count(*) FROM waits WHERE kind = 'approval' AND subject = ? AND open = 1`
    // A retry, or the owner's word on an unknown send, comes after the job has had its one event.
    if (!office.store.number(awaited, id) && findRole(office, role)) {
      const text = `Sent after all: ${approvalTitle(office, approval)}. ${receipt.text}`
      post(office, { kind: 'message', sender: 'office', recipient: role, job, body: { text } })
    }
    closeApproval(office, approval, 'sent', actor, { receipt })
  })
}

function prepare(office: Office, approval: Approval, afterwards: Sending<unknown>['afterwards']): Sending<unknown> {
  try {
    const access = accessFor(office, approval.frozen.action)
    return { ...authorOf(office, approval), ...access, approval: approval.id, afterwards }
  } catch (error) {
    throw new NotSent(messageOf(error))
  }
}

function amend(office: Office, { id, job }: Approval, receipt: Receipt, text: string): void {
  if (office.closing.aborted) return
  receipt.text += ` ${text}`
  office.store.transaction(() => {
    office.store.update('approvals', id, { receipt: office.secrets.redact(receipt) })
    log(office, { actor: 'office', kind: 'receipt', text, job, detail: { approval: id } })
  })
}

/** At start-up. A send that was under way may or may not have arrived, so it is never repeated. */
export function recoverSends(office: Office): void {
  for (const approval of office.store.all<Approval & { receipt: Receipt }>(
    'SELECT * FROM approvals WHERE finishing = 1',
  )) {
    amend(
      office,
      approval,
      approval.receipt,
      'The office was closed before it could finish off, such as by filing a copy.',
    )
    office.store.update('approvals', approval.id, { finishing: 0 })
  }
  for (const approval of office.store.all<Approval>(`SELECT * FROM approvals WHERE state = 'sending'`)) {
    closeApproval(office, approval, 'unknown', 'office', { note: 'The office was closed while it was sending.' })
  }
}
