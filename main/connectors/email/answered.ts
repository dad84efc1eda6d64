import type { Office } from '../../office/office.ts'
import { inMs } from '../../office/store/store.ts'

const LOOKS_BACK_MS = 90 * 86_400_000

/** The ids of the mails that have a reply on a card, or had one that the owner sent, took out or rejected. */
export function answeredMails({ store }: Office): Set<string> {
  const rows = store.all<{ id: string }>(
    `SELECT field.value AS id FROM approvals, json_tree(frozen, '$.action') AS field
     WHERE proposedAt > ? AND state NOT IN ('returned', 'expired', 'withdrawn') AND field.key = 'inReplyTo'`,
    inMs(-LOOKS_BACK_MS),
  )
  return new Set(rows.map(({ id }) => id))
}
