import { getConnection, secretOf } from '../connections/connections.ts'
import { getJob } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { messageOf } from '../refusal.ts'
import { roleNamed } from '../roles/roles.ts'
import { actionKindOf, NotSent, type Sending } from './action.ts'
import { closeApproval, type Approval } from './approvals.ts'

/** Sends a signed action, once, and records what came of it. */
export async function send(office: Office, approval: Approval): Promise<void> {
  let outcome: Parameters<typeof closeApproval>[2] = 'sent'
  let told: Parameters<typeof closeApproval>[4]
  try {
    told = {
      receipt: await actionKindOf(office, approval.frozen.action.kind).send(approval.frozen, prepare(office, approval)),
    }
  } catch (error) {
    outcome = error instanceof NotSent ? 'failed' : 'unknown'
    told = { note: messageOf(error) }
  }
  if (!office.closing.aborted) closeApproval(office, approval, outcome, 'office', told)
}

function prepare(office: Office, { id, role, job, frozen: { action } }: Approval): Sending<unknown> {
  try {
    const connection = action.connection === undefined ? undefined : getConnection(office, action.connection)
    const actor = { office, role: roleNamed(office, role), job: getJob(office, job) }
    return {
      ...actor,
      approval: id,
      settings: connection?.settings,
      secret: connection && secretOf(office, connection),
    }
  } catch (error) {
    throw new NotSent(messageOf(error))
  }
}

/** At start-up. A send that was under way may or may not have arrived, so it is never repeated. */
export function recoverSends(office: Office): void {
  for (const approval of office.store.all<Approval>(`SELECT * FROM approvals WHERE state = 'sending'`)) {
    closeApproval(office, approval, 'unknown', 'office', { note: 'The office was closed while it was sending.' })
  }
}
