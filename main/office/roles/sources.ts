import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { UNRECORDED } from '../files/record.ts'
import { slashed } from '../folder.ts'
import { codeOf, messageOf, Refusal } from '../refusal.ts'

const MOST_FILES = 20_000

/** A file or folder on this machine, or a file dropped in a browser, with its content. */
export interface Source {
  path: string
  text?: string | undefined
  base64?: string | undefined
}

/** One file of an import. */
export interface Found {
  path: string
  /** The path with "/" between its parts, on any system. */
  key: string
  read(largest: number): Buffer
}

function found(path: string, size: () => number, bytes: () => Buffer): Found {
  return {
    path,
    key: slashed(path),
    read(largest) {
      if (size() > largest) throw new Refusal(`It is larger than ${largest >> 20} MB.`)
      return bytes()
    },
  }
}

function onDisk(path: string): Found {
  return found(
    path,
    () => statSync(path).size,
    () => readFileSync(path),
  )
}

function unreadable(path: string, reason: string): Found {
  return {
    path,
    key: slashed(path),
    read() {
      throw new Refusal(reason)
    },
  }
}

/** Links inside a folder are not followed: a downloaded package could name any file of the owner's. */
export function filesOf({ path, text, base64 }: Source): Found[] {
  const given = text === undefined ? base64 !== undefined && Buffer.from(base64, 'base64') : Buffer.from(text)
  if (given)
    return [
      found(
        path,
        () => given.length,
        () => given,
      ),
    ]
  const stats = statSync(path)
  if (stats.isFile()) return [onDisk(path)]
  const files: Found[] = []
  const folders = [path]
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const inside = join(folder, entry.name)
      if (UNRECORDED.has(entry.name) || entry.name === '.countersign') continue
      if (entry.isDirectory()) folders.push(inside)
      else files.push(entry.isFile() ? onDisk(inside) : unreadable(inside, 'It is a link. Import what it leads to.'))
    }
    if (files.length + folders.length > MOST_FILES)
      throw new Refusal(
        `It holds more than ${MOST_FILES.toLocaleString('en')} files. Choose the folder that has the roles.`,
      )
  }
  if (files.length === 0) throw new Refusal('The folder is empty.')
  return files.toSorted((a, b) => (a.key < b.key ? -1 : 1))
}

export function textOf(file: Found): string {
  return new TextDecoder('utf-8', { fatal: true }).decode(file.read(1 << 20))
}

export function reasonFor(error: unknown): string {
  const reasons: Record<string, string> = {
    ENOENT: 'There is no such file or folder.',
    EACCES: 'You have no permission to read it.',
    ERR_ENCODING_INVALID_ENCODED_DATA: 'It is not UTF-8 text. Save it again with the encoding UTF-8.',
  }
  return reasons[codeOf(error) ?? ''] ?? messageOf(error)
}
