// The backups of the store that an office keeps in its own folder: the daily ones, and one from before each migration.
import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** A refusal that holds these words can be answered by putting a kept backup in the store's place. */
export const RESTORE_COMMAND = '"countersign restore"'

export interface KeptBackup {
  path: string
  /** They are numbered, so that a wrong clock cannot make an old one pass for the newest. */
  number: number
  label: string
  at: string
}

export function backupsFolder(store: string): string {
  return join(dirname(store), 'backups')
}

/** Newest first. */
export function keptBackups(store: string): KeptBackup[] {
  const folder = backupsFolder(store)
  return (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name) => {
      const [, number, label] = /^(\d+)-([\w-]+)\.db$/.exec(name) ?? []
      const path = join(folder, name)
      return label ? { path, number: Number(number), label, at: statSync(path).mtime.toISOString() } : []
    })
    .toSorted((a, b) => b.number - a.number)
}

export function nextBackupPath(store: string, label: string): string {
  mkdirSync(backupsFolder(store), { recursive: true })
  return join(backupsFolder(store), `${(keptBackups(store)[0]?.number ?? 0) + 1}-${label}.db`)
}

export function madeAt({ at }: KeptBackup): string {
  return new Date(at).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short' })
}
