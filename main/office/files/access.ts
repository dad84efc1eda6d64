import { existsSync, lstatSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { isWithin, slashed } from '../folder.ts'
import { isFar } from '../links/links.ts'
import { levelOf } from '../permissions/permissions.ts'
import { projectOf } from '../projects/projects.ts'
import { Refusal } from '../refusal.ts'
import { titleOf } from '../roles/roles.ts'
import { holdFile } from '../subagents/tasks.ts'
import type { Actor, Call } from '../tools/tool.ts'
import { readExactly, realPathOf } from './open.ts'
import { handedOver, pathsOf } from './paths.ts'
import { change, knownFile, notice } from './record.ts'

export { Missing, realPathOf } from './open.ts'

export type Use = 'read' | 'write'

/** A sandbox takes its list of places on a command line, which has an end. */
const MOST_READ_ONLY = 500

export function isAddress(link: string): boolean {
  return /^https?:\/\//i.test(link)
}

/** Where the files of a far role's result are put. */
export function farFolder({ folder }: Actor['office'], job: Actor['job']): string {
  return join(folder.role(job.role, 'work'), job.id)
}

/** Where a relative path starts. */
export function baseOf({ office, job }: Actor): string {
  if (isFar(job.role)) return farFolder(office, job)
  return job.project ? office.folder.project(job.project) : office.folder.role(job.role, 'work')
}

/** A path as the agent would write it: relative if it is in the job's own folder. */
export function showPath(actor: Actor, path: string): string {
  const base = baseOf(actor)
  return isWithin(base, path) ? slashed(relative(base, path)) || '.' : path
}

/** A role with the open web could carry away whatever it reads, so it is shown only its own work. */
export function hasOpenWeb({ permissions }: Pick<Actor['role'], 'permissions'>): boolean {
  return levelOf({ permissions }, { ability: 'fetch', otherwise: 'approval' }) === 'free'
}

/** The one rule for what a job may read and write. The tools and the sandbox both go by it. */
export function placesOf(actor: Actor, use: Use): string[] {
  const { office, role, job } = actor
  const { folder } = office
  if (use === 'write') return [folder.role(role.id, 'work'), folder.role(role.id, 'memory'), ...pathsOf(actor)]
  const open = hasOpenWeb(role)
  const projects = [...new Set([job.project, role.project])].flatMap((name) =>
    name ? [folder.project(name), ...projectOf(office, name).views] : [],
  )
  return [
    ...(open ? [folder.role(role.id)] : [folder.roles, folder.memory]),
    folder.skills,
    ...projects,
    ...(role.duty === 'overview' && !open ? [folder.projects] : []),
    ...(job.request.context ?? []).filter((link) => !isAddress(link)),
  ]
}

/** What a sandbox must keep read-only inside the job's paths: the results of colleagues that were not handed over. */
export function othersResults(actor: Actor): string[] {
  const { store, folder: own } = actor.office
  const paths = pathsOf(actor)
  if (paths.length === 0) return []
  const top = `projects/${actor.job.project}`
  const made = store.all<{ folder: string; name: string; maker: string }>(
    'SELECT folder, name, maker FROM files INDEXED BY files_made WHERE folder >= ? AND folder < ? AND maker <> ?',
    top,
    `${top}0`,
    actor.role.id,
  )
  let places = [...Map.groupBy(made, ({ maker }) => maker)].flatMap(([maker, files]) => {
    const mayChange = handedOver(actor, maker)
    return files
      .map(({ folder, name }) => join(own.root, folder, name))
      .filter((real) => paths.some((path) => isWithin(path, real)) && !mayChange(real))
  })
  // Too many to name one by one: the deepest are closed folder by folder, until the list fits.
  while (places.length > MOST_READ_ONLY) {
    const deepest = places.reduce((most, place) => Math.max(most, place.split(sep).length), 0)
    places = [...new Set(places.map((place) => (place.split(sep).length === deepest ? dirname(place) : place)))]
  }
  return places.filter((place) => existsSync(place) && realPathOf(place) === place)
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

export function readAs(actor: Actor, path: string): Buffer {
  return readExactly(locate(actor, path, 'read'), path)
}

export function writeAs(call: Call, path: string, content: string | Buffer): void {
  const { office, role, job, run } = call
  const real = locate(call, path, 'write')
  notice(office, real)
  const maker = knownFile(office, office.folder.show(real))?.maker
  if (maker && !handedOver(call, maker)(real)) {
    throw new Refusal(
      `${role.title} cannot change ${path}: ${titleOf(office, maker)} made it, and has not handed it over. ` +
        `Write a file of your own, or send feedback to ${maker}.`,
    )
  }
  holdFile(call, real)
  change(office, real, content, { actor: role.id, job: job.id, run: run?.id })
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
