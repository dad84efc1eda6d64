import { acceptUnexplained } from '../files/unexplained.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { now } from '../store/store.ts'

/** Something about the office itself that the owner should know. */
export interface Finding {
  /** Names what was found: the same key is told once, also after the owner has cleared it. */
  key: string
  kind: string
  text: string
  role?: string | undefined
  job?: string | undefined
  /** The changes to files that it is about. */
  changes?: { area: string; through: number }
}

/** Puts a finding on Today until the owner clears it. `by` is "office" or a role's id. Says whether it is new. */
export function raiseFinding(office: Office, finding: Finding, by = 'office'): boolean {
  return office.store.transaction(() => {
    if (!store(office, finding, null)) return false
    log(office, { actor: by, kind: 'finding', text: finding.text, job: finding.job })
    return true
  })
}

export function clearFinding(office: Office, finding: Finding): void {
  if (finding.changes) return acceptUnexplained(office, finding.changes)
  office.store.transaction(() => {
    if (!store(office, finding, now()))
      office.store.run('UPDATE findings SET clearedAt = ? WHERE key = ?', now(), finding.key)
    log(office, { actor: 'owner', kind: 'dismissed', text: `Cleared: ${finding.text}`, job: finding.job })
  })
}

function store(office: Office, { key, kind, text, role, job }: Finding, clearedAt: string | null): boolean {
  const values = [key, kind, office.secrets.redact(text), role, job, now(), clearedAt]
  const sql = 'INSERT OR IGNORE INTO findings (key, kind, text, role, job, at, clearedAt) VALUES (?, ?, ?, ?, ?, ?, ?)'
  return office.store.run(sql, ...values) > 0
}

/** Those that were raised and are not cleared, newest first. */
export function raisedFindings({ store }: Office): Finding[] {
  return store
    .all<Finding>('SELECT key, kind, text, role, job FROM findings WHERE clearedAt IS NULL ORDER BY seq DESC')
    .map((row) => ({ ...row, role: row.role ?? undefined, job: row.job ?? undefined }))
}

export function isCleared({ store }: Office, key: string): boolean {
  return store.number('SELECT count(*) FROM findings WHERE key = ? AND clearedAt IS NOT NULL', key) > 0
}
