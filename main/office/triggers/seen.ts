import { readdirSync } from 'node:fs'
import type { Office } from '../office.ts'

/** What browsers, editors and sync programs leave while a file is on its way. */
const UNFINISHED = /^[.~]|\.(?:part|partial|crdownload|download|tmp)$|^(?:Thumbs\.db|desktop\.ini)$/i

/** Plain files only: a link would give the job whatever it leads to. */
function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isFile() && !UNFINISHED.test(entry.name) ? entry.name : [],
  )
}

export function rememberFile({ store }: Office, trigger: string, name: string): void {
  store.run('INSERT OR IGNORE INTO seenFiles (trigger, name) VALUES (?, ?)', trigger, name)
}

export function forgetFiles({ store }: Office, trigger: string): void {
  store.run('DELETE FROM seenFiles WHERE trigger = ?', trigger)
}

export function rememberFiles(office: Office, trigger: string, folder: string): void {
  forgetFiles(office, trigger)
  for (const name of filesIn(folder)) rememberFile(office, trigger, name)
}

/** The names that the trigger has not seen. One that has gone is forgotten, so that a later file of that name is new. */
export function newFiles({ store }: Office, trigger: string, folder: string): string[] {
  const present = new Set(filesIn(folder))
  const seen = new Set(
    store.all<{ name: string }>('SELECT name FROM seenFiles WHERE trigger = ?', trigger).map(({ name }) => name),
  )
  store.transaction(() => {
    for (const name of seen.difference(present))
      store.run('DELETE FROM seenFiles WHERE trigger = ? AND name = ?', trigger, name)
  })
  return [...present.difference(seen)].toSorted()
}
