import { setImmediate } from 'node:timers/promises'
import type { Office } from '../office.ts'
import { settingsOf } from '../settings/settings.ts'
import { titleOf } from '../roles/roles.ts'
import type { Action } from './action.ts'
import { approvalTitle, type Approval } from './approvals.ts'

const PAGE = 500

function wording(action: Action): string {
  return Object.entries(action)
    .map(([field, value]) => `${field}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n')
}

const columns: Record<string, (approval: Approval, office: Office) => string | null | undefined> = {
  Approval: ({ id }) => id,
  Action: (approval, office) => approvalTitle(office, approval),
  State: ({ state }) => state,
  'Proposed by': ({ role }, office) => titleOf(office, role),
  'Proposed at': ({ proposedAt }) => proposedAt,
  Why: ({ why }) => why,
  'Proposed wording': ({ proposed }) => wording(proposed),
  'Reviewed by': ({ review }, office) => review && titleOf(office, review.by),
  Review: ({ review }) => (review ? review.problems.join('\n') || 'No objections' : 'Not reviewed'),
  'Signed by': ({ signedAt }, office) => signedAt && (settingsOf(office).ownerName || 'The owner'),
  'Signed at': ({ signedAt }) => signedAt,
  'Signed wording': ({ signedAt, frozen }) => signedAt && wording(frozen.action),
  Files: ({ frozen }) => frozen.files.map(({ name, sha256 }) => `${name} ${sha256}`).join('\n'),
  'Signed hash': ({ signedAt, hash }) => signedAt && hash,
  'Ended at': ({ endedAt }) => endedAt,
  Receipt: ({ receipt }) =>
    receipt &&
    [receipt.text, ...Object.entries(receipt.items ?? {}).map(([id, one]) => `${id}: ${one.text}`)].join('\n'),
  Note: ({ note }) => note,
}

/** Every approval, oldest first, as a spreadsheet reads it: no cell can be taken for a formula. */
export async function approvalsAsCsv(office: Office): Promise<string> {
  const { stringify } = await import('csv-stringify/sync')
  let csv = stringify([Object.keys(columns)], { bom: true, record_delimiter: 'windows' })
  for (let after = 0; ; await setImmediate()) {
    const page = office.store.all<Approval>('SELECT * FROM approvals WHERE seq > ? ORDER BY seq LIMIT ?', after, PAGE)
    const rows = page.map((approval) => Object.values(columns).map((cell) => cell(approval, office) ?? ''))
    csv += stringify(office.secrets.redact(rows), {
      escape_formulas: true,
      record_delimiter: 'windows',
      quoted_match: /[\r\n]/,
    })
    if (page.length < PAGE) return csv
    after = page.at(-1)?.seq ?? 0
  }
}
