import { alarm } from '../alarm.ts'
import { getApproval, isHeld, isUnsigned } from '../approvals/approvals.ts'
import { expireApproval } from '../approvals/decisions.ts'
import type { Office } from '../office.ts'
import { now } from '../store/store.ts'
import { settle, type Wait } from './waits.ts'

/** Keeps one timer on the nearest deadline of all waits, and none while there is no deadline. */
export function watchDeadlines(office: Office): void {
  const aim = (): void => {
    const next = office.store.get<{ deadline: string }>(
      'SELECT deadline FROM waits WHERE open = 1 AND deadline IS NOT NULL ORDER BY deadline LIMIT 1',
    )
    aimAt(next ? Date.parse(next.deadline) : Infinity)
  }
  const aimAt = alarm(office, () => {
    const due = office.store.all<Wait>('SELECT * FROM waits WHERE open = 1 AND deadline <= ?', now())
    office.store.transaction(() => due.forEach((wait) => passDeadline(office, wait)))
    aim()
  })
  office.store.watch((tables) => tables.has('waits') && aim())
  aim()
}

function passDeadline(office: Office, { job, kind, subject }: Wait): void {
  office.store.run('UPDATE waits SET deadline = NULL WHERE job = ? AND kind = ? AND subject = ?', job, kind, subject)
  if (kind === 'webhook') return settle(office, kind, subject, { kind, note: 'No call came in time.' })
  if (kind === 'time') return settle(office, kind, subject, { kind, note: 'The time that you waited for has come.' })
  if (kind === 'reply') return settle(office, kind, subject, { kind: 'time', note: 'No answer was seen in time.' })
  if (kind !== 'approval') return settle(office, kind, subject, { kind: 'retry' })
  const approval = getApproval(office, subject)
  if (isUnsigned(approval) && !isHeld(office, approval)) expireApproval(office, approval)
}
