import { lstatSync, rmSync, type Stats } from 'node:fs'
import { posix } from 'node:path'
import { isWithin } from '../folder.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { codeOf, Refusal } from '../refusal.ts'
import { now } from '../store/store.ts'
import { keepCopy } from './copies.ts'
import { readExactly, realPathOf, writeExactly } from './open.ts'

/** Of a larger file the office notes that it changed, but keeps no earlier version. */
export const LARGEST_VERSION = 20 << 20

/** Other programs' own bookkeeping, which is nobody's result. */
export const UNRECORDED = new Set(['.git', 'node_modules', '.DS_Store', 'Thumbs.db', 'desktop.ini'])

/** Who made a change: a role in a job, the owner or the office. */
export interface Author {
  actor: string
  job?: string
  run?: string | undefined
  /** Whose result the file is from now on, if that is to change. */
  maker?: string | null | undefined
}

export interface Change {
  seq: number
  /** From the office's folder. */
  path: string
  area: string
  /** Null while nobody accounts for the change. */
  actor: string | null
  job: string | null
  run: string | null
  /** The file's versions. Null where there was no file. */
  before: string | null
  after: string | null
  /** The role that had made the file. */
  maker: string | null
  /** 1 if another job's program could write there at the same time, so that the author is not certain. */
  shared: number
  undone: number
  at: string
}

interface Known {
  stamp: string
  version: string
  maker: string | null
}

/** A program that is writing by itself, unseen, in these places. */
export interface Writer extends Author {
  places: string[]
}

const writers = new WeakMap<Office, Set<Writer>>()

export function writersIn(office: Office): Set<Writer> {
  return writers.get(office) ?? writers.set(office, new Set()).get(office)!
}

/** The project, memory or work folder that a path from the office's folder lies in. */
export function areaOf(path: string): string | undefined {
  return /^(?:projects\/[^/]+|roles\/[^/]+\/(?:memory|work)|memory)(?=\/|$)/.exec(path)?.[0]
}

/** Differs whenever the content may. No program can set the ctime back. */
export function stampOf({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size} ${Math.trunc(mtimeMs)} ${Math.trunc(ctimeMs)}`
}

export function knownFile({ store }: Office, path: string): Known | undefined {
  return store.get('SELECT * FROM files WHERE folder = ? AND name = ?', posix.dirname(path), posix.basename(path))
}

/** Until the office has been through a project once, whatever it finds there is what the owner began with. */
export function isRecorded({ store }: Office, area: string): boolean {
  const project = /^projects\/(.+)/s.exec(area)?.[1]
  return !project || store.number('SELECT recorded FROM projects WHERE id = ?', project) === 1
}

export function plainFileAt(real: string): Stats | undefined {
  try {
    const stats = lstatSync(real, { throwIfNoEntry: false })
    return stats?.isFile() ? stats : undefined
  } catch (error) {
    if (codeOf(error)) return undefined
    throw error
  }
}

function versionOf(office: Office, real: string, stats: Stats): string | undefined {
  try {
    return keepCopy(office, readExactly(real, real, LARGEST_VERSION), 'versions')
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return realPathOf(real) === real ? `${stats.size} ${Math.trunc(stats.mtimeMs)}` : undefined
  }
}

/**
 * Brings the record of one file up to date, and returns its version. A change that it finds is `author`'s, or else
 * that of the program that is writing there, or else nobody's.
 */
export function notice(office: Office, real: string, author?: Author): string | null {
  const { store } = office
  const path = office.folder.show(real)
  const area = areaOf(path)
  if (!area) return null
  const known = knownFile(office, path)
  const stats = plainFileAt(real)
  if (stats && known?.stamp === stampOf(stats)) return known.version
  // A second write within one tick of the disk's clock would leave the same stamp, so a fresh one is not trusted.
  const settled = stats && Date.now() - stats.ctimeMs > (stats.ctimeMs % 1000 === 0 ? 2000 : 20)
  const [before, after] = [known?.version ?? null, (stats && versionOf(office, real, stats)) ?? null]
  const candidates = [...writersIn(office)].filter(({ places }) => places.some((place) => isWithin(place, real)))
  const by = author ?? candidates[0]
  const key = [posix.dirname(path), posix.basename(path)]
  store.transaction(() => {
    if (after === null) store.run('DELETE FROM files WHERE folder = ? AND name = ?', ...key)
    else {
      // A note is the word of whoever wrote it last. Any other file stays its first maker's.
      const anew = !known || (before !== after && area.endsWith('/memory'))
      const maker = by?.maker === undefined ? (anew ? by?.job && by.actor : known.maker) : by.maker
      store.run(
        'INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)',
        ...key,
        settled ? stampOf(stats) : '',
        after,
        maker,
      )
    }
    if (before === after || (!by && !needsAccount(office, area, path))) return
    const shared = !author && new Set(candidates.map(({ job }) => job)).size > 1
    const { actor, job, run } = by ?? {}
    store.insert('changes', { path, area, actor, job, run, before, after, maker: known?.maker, shared, at: now() })
  })
  return after
}

/** What turns up in a role's work folder is the owner's gift to it. */
function needsAccount(office: Office, area: string, path: string): boolean {
  const watched = !/^roles\/.*\/work$/.test(area) && !path.split('/').some((name) => UNRECORDED.has(name))
  return watched && isRecorded(office, area)
}

/** Writes a file, or with null removes it, and records both versions. */
export function change(office: Office, real: string, content: string | Buffer | null, author: Author): void {
  const name = office.folder.show(real)
  const before = notice(office, real)
  if (content !== null) writeExactly(real, name, content)
  else if (before !== null) rmSync(real)
  notice(office, real, author)
}

/** For what the owner edits in the app, which makes the file theirs. */
export function changeAsOwner(office: Office, real: string, content: string | Buffer | null): void {
  change(office, real, content, { actor: 'owner', maker: null })
  const text = `${content === null ? 'Removed' : 'Edited'} ${office.folder.show(real)}`
  log(office, { actor: 'owner', kind: 'file', text })
}
