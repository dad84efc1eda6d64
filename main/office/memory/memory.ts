import slugify from '@sindresorhus/slugify'
import { hash } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { readExactly } from '../files/open.ts'
import { changeAsOwner, knownFile, plainFileAt } from '../files/record.ts'
import { slashed } from '../folder.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { plural } from '../wording.ts'

/** What a run is given of each memory, in bytes: about 1,500 tokens. Bytes follow tokens in any script, as letters do not. */
const BUDGET = 6000

/** What a line of a list costs besides its text. */
const OVERHEAD = 40

const LARGEST_NOTE = 1 << 20

/** One Markdown file in a memory folder. */
export interface MemoryNote {
  name: string
  text: string
  /** Names the text, so that a correction cannot overwrite what the owner has not seen. */
  version: string
  at: string
  byOwner: boolean
  /** How much of it a run is given. It can read the rest. */
  given: 'whole' | 'start' | 'none'
}

interface Entry extends Pick<MemoryNote, 'name' | 'at' | 'byOwner'> {
  real: string
  /** The bytes of it that fit the budget. */
  room: number
  size: number
}

/** A role's memory or, with no role, the owner's for the whole office. */
export function memoryFolder({ folder }: Office, role: string | undefined): string {
  return role ? folder.role(role, 'memory') : folder.memory
}

/** The owner's notes come first, so that a role cannot crowd them out; then the newest. */
function entriesOf(office: Office, role: string | undefined): Entry[] {
  const folder = memoryFolder(office, role)
  const found = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : []
  const entries = found
    .flatMap((entry) => {
      const real = join(entry.parentPath, entry.name)
      const stats = /\.(?:md|markdown|txt)$/i.test(entry.name) && plainFileAt(real)
      if (!stats || stats.size === 0 || stats.size > LARGEST_NOTE) return []
      const byOwner = !knownFile(office, office.folder.show(real))?.maker
      const at = stats.mtime.toISOString()
      return { real, name: slashed(relative(folder, real)), size: stats.size, room: 0, at, byOwner }
    })
    .toSorted(
      (a, b) => Number(b.byOwner) - Number(a.byOwner) || b.at.localeCompare(a.at) || a.name.localeCompare(b.name),
    )
  let left = BUDGET
  for (const entry of entries) if (entry.size + OVERHEAD <= left) left -= (entry.room = entry.size) + OVERHEAD
  // A memory kept as one long file would otherwise give nothing at all.
  const long = entries.find(({ room }) => room === 0)
  if (long && left > BUDGET / 10) long.room = left - OVERHEAD
  return entries
}

function bytesOf({ real, name }: Entry): Buffer {
  try {
    return readExactly(real, name, LARGEST_NOTE)
  } catch (error) {
    if (error instanceof Refusal) return Buffer.alloc(0)
    throw error
  }
}

export function listNotes(office: Office, role: string | undefined): MemoryNote[] {
  return entriesOf(office, role).map((entry) => {
    const { name, at, byOwner, room, size } = entry
    const bytes = bytesOf(entry)
    const given = room === size ? 'whole' : room > 0 ? 'start' : 'none'
    return { name, at, byOwner, given, text: bytes.toString().trim(), version: hash('sha256', bytes) }
  })
}

/** The notes that fit the budget, for a prompt. A role's own are named, so that it can replace one. */
export function recallNotes(office: Office, role: string | undefined): string[] {
  const entries = entriesOf(office, role)
  const notes = entries
    .filter(({ room }) => room > 0)
    .map((entry) => {
      const text = bytesOf(entry).subarray(0, entry.room).toString().trim()
      return `${role ? `[${entry.name}] ` : ''}${text}${entry.room < entry.size ? `… (read on in ${entry.real})` : ''}`
    })
  const more = entries.length - notes.length
  if (more > 0) notes.push(`Search ${memoryFolder(office, role)} for ${plural(more, 'more note')}.`)
  return office.secrets.redact(notes)
}

/** The same text always gets the same name, so that a run that is tried again notes nothing twice. */
export function nameFor(text: string): string {
  const words = slugify(text.slice(0, 100)).split('-').slice(0, 3).join('-').slice(0, 24)
  return `${words || 'note'}-${hash('sha256', text).slice(0, 6)}.md`
}

export function placeOfNote(office: Office, role: string | undefined, name: string): string {
  const entry = entriesOf(office, role).find((one) => one.name === name)
  if (!entry) throw new Refusal(`There is no note ${name} in this memory.`)
  return entry.real
}

/** The owner adds a note, corrects one or, with no text, removes one. */
export function saveNote(
  office: Office,
  role: string | undefined,
  text: string,
  seen?: Pick<MemoryNote, 'name' | 'version'>,
): void {
  const real = seen ? placeOfNote(office, role, seen.name) : join(memoryFolder(office, role), nameFor(text))
  if (seen && hash('sha256', readExactly(real, seen.name)) !== seen.version)
    throw new Refusal('This note has changed since you opened it. Read it again, then make your correction.')
  changeAsOwner(office, real, text ? `${text}\n` : null)
}
