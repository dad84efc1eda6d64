import Database from 'better-sqlite3'
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Folder } from '../folder.ts'
import { codeOf, messageOf, Refusal } from '../refusal.ts'
import { migrations as released } from './migrations.ts'
import { Store } from './store.ts'

/** Takes the folder for this process. The system lifts the lock however the process ends. */
export function lockFolder(folder: Folder): () => void {
  mkdirSync(folder.vault, { recursive: true, mode: 0o700 })
  const lock = new Database(join(folder.vault, 'lock'), { timeout: 0 })
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  } catch (error) {
    lock.close()
    if (codeOf(error) !== 'SQLITE_BUSY') throw error
    throw new Refusal(
      `An office is already running in ${folder.root}. Use that one, or end it with "countersign stop".`,
    )
  }
  return () => void lock.close()
}

export function openStore(path: string, migrations: readonly string[] = released): Store {
  if (!existsSync(path)) create(path, migrations)
  const db = new Database(path, { fileMustExist: true, timeout: 2000 })
  try {
    const version = Number(db.pragma('user_version', { simple: true }))
    if (version === 0) throw new Error('it is empty')
    if (version > migrations.length) {
      throw new Refusal(`The store ${path} was written by a newer Countersign. Update Countersign to open it.`)
    }
    db.pragma('journal_mode = WAL')
    db.pragma('synchronous = FULL')
    db.pragma('foreign_keys = ON')
    if (version < migrations.length) {
      const backups = join(dirname(path), 'backups')
      mkdirSync(backups, { recursive: true })
      snapshot(db, join(backups, `format-${version}-${Date.now()}.db`))
      migrate(db, version, migrations)
    }
    return new Store(db)
  } catch (error) {
    db.close()
    if (error instanceof Refusal) throw error
    if (codeOf(error) === 'SQLITE_BUSY')
      throw new Refusal(`The store ${path} is locked by another program. Close that one first.`)
    throw new Refusal(
      `The store ${path} is damaged (${messageOf(error)}). It was left as it is: put a backup in its place.`,
    )
  }
}

/** A copy that is marked as one, so that an office opened on it knows that time has passed, however it was put back. */
export function snapshot(db: Database.Database, path: string): void {
  db.prepare('VACUUM INTO ?').run(path)
  const copy = new Database(path)
  try {
    copy.pragma('application_id = 1')
  } finally {
    copy.close()
  }
}

/** Built beside its place and then moved in, so that an empty store always means a damaged one. */
function create(path: string, migrations: readonly string[]): void {
  const draft = `${path}.new`
  rmSync(draft, { force: true })
  const db = new Database(draft)
  migrate(db, 0, migrations)
  db.close()
  renameSync(draft, path)
}

function migrate(db: Database.Database, from: number, migrations: readonly string[]): void {
  db.transaction(() => {
    for (const sql of migrations.slice(from)) db.exec(sql)
    db.pragma(`user_version = ${migrations.length}`)
  })()
}
