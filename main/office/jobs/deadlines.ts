import { getApproval, isUnsigned } from '../approvals/approvals.ts'
import { expireApproval } from '../approvals/decisions.ts'
import type { Office } from '../office.ts'
import { now } from '../store/store.ts'
import { settle, type Wait } from './waits.ts'

/** Timers stand still while a computer sleeps, so a far deadline is aimed at again after this long. */
const LONGEST_TIMER_MS = 3_600_000

/** Keeps one timer on the nearest deadline of all waits, and none while there is no deadline. */
export function watchDeadlines(office: Office): () => void {
  let timer: NodeJS.Timeout | undefined
  const aim = (): void => {
    clearTimeout(timer)
    const next = office.store.get<{ deadline: string }>(
      'SELECT deadline FROM waits WHERE open = 1 AND deadline IS NOT NULL ORDER BY deadline LIMIT 1',
    )
    if (next) timer = setTimeout(ring, Math.max(0, Math.min(Date.parse(next.deadline) - Date.now(), LONGEST_TIMER_MS)))
  }
  const ring = (): void => {
    const due = office.store.all<Wait>('SELECT * FROM waits WHERE open = 1 AND deadline <= ?', now())
    office.store.transaction(() => due.forEach((wait) => passDeadline(office, wait)))
    aim()
  }
  const unwatch = office.store.watch((tables) => tables.has('waits') && aim())
  aim()
  return () => {
    unwatch()
    clearTimeout(timer)
  }
}

function passDeadline(office: Office, { job, kind, subject }: Wait): void {
  office.store.run('UPDATE waits SET deadline = NULL WHERE job = ? AND kind = ? AND subject = ?', job, kind, subject)
  if (kind !== 'approval') return settle(office, kind, subject, { kind: 'retry' })
  const approval = getApproval(office, subject)
  if (isUnsigned(approval)) expireApproval(office, approval)
}
