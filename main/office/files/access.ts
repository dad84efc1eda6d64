import { closeSync, constants, fstatSync, ftruncateSync, lstatSync, mkdirSync, openSync } from 'node:fs'
import { readFileSync, readlinkSync, realpathSync, writeFileSync, type Stats } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { isWithin, slashed } from '../folder.ts'
import { levelOf } from '../permissions/permissions.ts'
import { codeOf, Refusal } from '../refusal.ts'
import type { Actor } from '../tools/tool.ts'

export type Use = 'read' | 'write'

export const LARGEST_FILE = 50 << 20

/** A path that the role may use, but where nothing is. For a check that is evidence; any other refusal is not. */
export class Missing extends Refusal {}

export function isAddress(link: string): boolean {
  return /^https?:\/\//i.test(link)
}

/** Where a relative path starts. */
export function baseOf({ office, job }: Actor): string {
  return job.project ? office.folder.project(job.project) : office.folder.role(job.role, 'work')
}

/** A path as the agent would write it: relative if it is in the job's own folder. */
export function showPath(actor: Actor, path: string): string {
  const base = baseOf(actor)
  return isWithin(base, path) ? slashed(relative(base, path)) || '.' : path
}

export function placesOf({ office: { folder }, role, job }: Actor, use: Use): string[] {
  const project = job.project ? [folder.project(job.project)] : []
  if (use === 'write') return [folder.role(role.id, 'work'), folder.role(role.id, 'memory'), ...project]
  const links = (job.request.context ?? []).filter((link) => !isAddress(link))
  const projects = role.duty === 'overview' ? [folder.projects] : role.project ? [folder.project(role.project)] : []
  return [folder.roles, ...project, ...projects, ...links]
}

/** Follows links as far as the path exists. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ENOTDIR') throw error
    return join(realPathOf(dirname(path)), basename(path))
  }
}

/** The spellings of a path that permission rules are held against. */
export function pathSubjects(actor: Actor, path: string): string[] {
  const real = realPathOf(resolve(baseOf(actor), path))
  return [showPath(actor, real), actor.office.folder.show(real), real]
}

/** The real place that a path names, if the role may use it so. */
export function locate(actor: Actor, path: string, use: Use): string {
  if (path.includes('\0')) throw new Refusal('A path cannot hold a NUL character.')
  const real = realPathOf(resolve(baseOf(actor), path))
  const places = placesOf(actor, use)
  if (isWithin(actor.office.folder.vault, real) || !places.some((place) => isWithin(place, real))) {
    throw new Refusal(
      `${actor.role.title} cannot ${use} ${path}: it is outside the folders that it may ${use}, which are ${places.join(', ')}.`,
    )
  }
  // A `tools` list without Read takes away a tool, not the role's folders: its checks and attachments still work.
  const { permissions } = actor.role
  if (permissions.never.length > 0) {
    const level = levelOf({ permissions }, { ability: use, subjects: pathSubjects(actor, real), otherwise: 'free' })
    if (level === 'never')
      throw new Refusal(`${actor.role.title} may never ${use} ${path}: its personnel file says so.`)
  }
  return real
}

/** Judges the file after opening it, because a folder on the way can be swapped for a link at any moment. */
function withFile<T>(path: string, real: string, flags: number, work: (fd: number, stats: Stats) => T): T {
  let fd: number
  try {
    // Without O_NONBLOCK, a named pipe would hang the office.
    fd = openSync(real, flags | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  } catch (error) {
    const code = codeOf(error)
    if (code === 'ENOENT' || code === 'ENOTDIR') throw new Missing(`There is no file ${path}.`)
    throw new Refusal(
      `${path} cannot be opened: ${code === 'EISDIR' ? 'it is a folder' : code === 'ELOOP' ? 'it is a link' : code}.`,
    )
  }
  try {
    const stats = fstatSync(fd)
    const same =
      process.platform === 'linux'
        ? readlinkSync(`/proc/self/fd/${fd}`) === real
        : realpathSync.native(real) === real && lstatSync(real).ino === stats.ino
    if (!same) throw new Refusal(`${path} changed while it was being opened. Try again.`)
    if (!stats.isFile()) throw new Refusal(`${path} is ${stats.isDirectory() ? 'a folder' : 'not a plain file'}.`)
    return work(fd, stats)
  } finally {
    closeSync(fd)
  }
}

export function readAs(actor: Actor, path: string): Buffer {
  return withFile(path, locate(actor, path, 'read'), constants.O_RDONLY, (fd, { size }) => {
    if (size > LARGEST_FILE) throw new Refusal(`${path} is larger than ${LARGEST_FILE >> 20} MB, which is the limit.`)
    return readFileSync(fd)
  })
}

export function writeAs(actor: Actor, path: string, content: string | Buffer): void {
  const real = locate(actor, path, 'write')
  mkdirSync(dirname(real), { recursive: true })
  withFile(path, real, constants.O_WRONLY | constants.O_CREAT, (fd) => {
    ftruncateSync(fd)
    writeFileSync(fd, content)
  })
}

/** A link for a letter. Its reader may read what it names, so it must be something that its writer may read. */
export function linkFor(actor: Actor, link: string): string {
  if (isAddress(link)) return link
  const real = locate(actor, link, 'read')
  if (!lstatSync(real, { throwIfNoEntry: false })) {
    throw new Refusal(
      `context: there is no file ${link.slice(0, 200)}. Context holds paths and addresses; put text in the goal.`,
    )
  }
  return real
}
