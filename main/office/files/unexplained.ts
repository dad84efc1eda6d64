import { readdirSync } from 'node:fs'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { listProjects } from '../projects/projects.ts'
import { titleOf } from '../roles/roles.ts'
import { listSome, plural } from '../wording.ts'
import { recordProject, sweep } from './sweep.ts'

const MOST_NAMED = 5

/** The files of one project or memory that changed with no run and no edit in the app to account for it. */
export interface Unexplained {
  /** Such as projects/shop, roles/web/memory or memory. */
  area: string
  /** The last change that the owner is shown. "That was me" clears none after it. */
  through: number
  count: number
  text: string
  at: string
}

export function areaTitle(office: Office, area: string): string {
  const [top, name = ''] = area.split('/')
  if (top === 'projects') return `the project ${name}`
  return top === 'roles' ? `${titleOf(office, name)}'s memory` : "the office's memory"
}

/** What is on record so far. It does not look at the disk. */
export function listUnexplained(office: Office): Unexplained[] {
  const { store } = office
  const OPEN = 'FROM changes INDEXED BY changes_unexplained WHERE actor IS NULL'
  return store
    .all<Omit<Unexplained, 'text'>>(
      `SELECT area, max(seq) AS through, count(DISTINCT path) AS count, max(at) AS at ${OPEN} GROUP BY area`,
    )
    .map((found) => {
      const names = store
        .all<{ path: string }>(`SELECT DISTINCT path ${OPEN} AND area = ? LIMIT ?`, found.area, MOST_NAMED)
        .map(({ path }) => path.slice(found.area.length + 1))
      const more = found.count > names.length ? ` and ${plural(found.count - names.length, 'other file')}` : ''
      const text = `${listSome(names)}${more} changed in ${areaTitle(office, found.area)}, with no run and no edit of yours to account for it.`
      return { ...found, text }
    })
}

const rounds = new WeakMap<Office, { last: Promise<unknown>; next?: Promise<void> | undefined }>()

/** Looks through every project and memory, without holding up the office. Callers that arrive during a look share the next one. */
export async function findUnexplained(office: Office): Promise<Unexplained[]> {
  const round = rounds.get(office) ?? { last: Promise.resolve() }
  rounds.set(office, round)
  const look = (round.next ??= round.last.then(() => {
    round.next = undefined
    return sweepAll(office)
  }))
  round.last = look.catch(() => {})
  await look
  return listUnexplained(office)
}

async function sweepAll(office: Office): Promise<void> {
  const { store, folder } = office
  const ids = (from: string): string[] => store.all<{ id: string }>(`SELECT id FROM ${from}`).map(({ id }) => id)
  const recorded = ids('projects WHERE recorded = 1')
  // An empty project is still being furnished.
  const fresh = listProjects(office).filter(
    (name) => !recorded.includes(name) && readdirSync(folder.project(name)).length > 0,
  )
  for (const name of [...recorded, ...fresh]) await recordProject(office, name)
  await sweep(office, folder.memory)
  for (const id of ids('roles')) await sweep(office, folder.role(id, 'memory'))
}

/** "That was me". */
export function acceptUnexplained(office: Office, { area, through }: Pick<Unexplained, 'area' | 'through'>): void {
  office.store.transaction(() => {
    const sql = `UPDATE changes SET actor = 'owner' WHERE actor IS NULL AND area = ? AND seq <= ?`
    const count = office.store.run(sql, area, through)
    const text = `Confirmed ${plural(count, 'change')} in ${areaTitle(office, area)} as your own`
    if (count > 0) log(office, { actor: 'owner', kind: 'file', text })
  })
}
