import { hash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'

/** `copies` holds what the owner signs, and `versions` the earlier versions of files. */
type Shelf = 'copies' | 'versions'

/** Keeps bytes where no agent can reach them, and returns their hash. */
export function keepCopy({ folder }: Office, bytes: Buffer, shelf: Shelf = 'copies'): string {
  const sha256 = hash('sha256', bytes)
  const path = join(folder.vault, shelf, sha256)
  // Touched, so that pruning sees that it is in use again.
  if (existsSync(path)) utimesSync(path, new Date(), new Date())
  else {
    mkdirSync(join(folder.vault, shelf), { recursive: true })
    // Versions come by the thousand when a project is first seen, and a flush for each would take minutes.
    writeFileSync(`${path}.part`, bytes, { flush: shelf === 'copies' })
    renameSync(`${path}.part`, path)
  }
  return sha256
}

/** False for the version of a file that was too large to keep, and for one that has been pruned. */
export function hasVersion({ folder }: Office, version: string): boolean {
  return existsSync(join(folder.vault, 'versions', version))
}

export function readCopy({ folder }: Office, sha256: string, shelf: Shelf = 'copies'): Buffer {
  const path = join(folder.vault, shelf, sha256)
  const bytes = existsSync(path) ? readFileSync(path) : undefined
  if (!bytes || hash('sha256', bytes) !== sha256)
    throw new Refusal(`The office's copy of a file is missing or damaged: ${path}.`)
  return bytes
}
