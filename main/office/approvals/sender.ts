import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { messageOf } from '../refusal.ts'
import { actionKindOf, NotSent, type Receipt, type Sending } from './action.ts'
import { authorOf, closeApproval, type Approval } from './approvals.ts'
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
  closeApproval(office, approval, 'sent', 'office', { receipt })
  for (const step of steps) await step().catch((error: unknown) => amend(office, approval, receipt, messageOf(error)))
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
  for (const approval of office.store.all<Approval>(`SELECT * FROM approvals WHERE state = 'sending'`)) {
    closeApproval(office, approval, 'unknown', 'office', { note: 'The office was closed while it was sending.' })
  }
}
