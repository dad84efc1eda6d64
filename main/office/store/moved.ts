import { sep } from 'node:path'
import type { Office } from '../office.ts'
import { keep, recall } from '../settings/settings.ts'

/** Where work names files by their full path. The log and what was signed say what was, and stay as they are. */
const LINKING = { jobs: 'request', events: 'event', drafts: 'brief', triggers: 'spec' }

/** In an office that has been restored to another path, or moved, links to its own files follow it. */
export function followMove(office: Office): void {
  const { root } = office.folder
  const before = recall<{ root: string }>(office, 'folder')?.root
  if (before === root) return
  keep(office, 'folder', { root })
  if (!before) return
  const [from, to] = [before, root].map((path) => JSON.stringify(path + sep).slice(0, -1))
  for (const [table, column] of Object.entries(LINKING))
    office.store.run(
      `UPDATE ${table} SET ${column} = replace(${column}, ?, ?) WHERE instr(${column}, ?)`,
      from,
      to,
      from,
    )
}
