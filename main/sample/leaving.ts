// The way out of the sample. Nothing that the owner made is lost by it.
import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs'
import { basename, join } from 'node:path'
import { listConnections, removeConnection } from '../office/connections/connections.ts'
import { stopJob } from '../office/jobs/ending.ts'
import { getJob, hasEnded } from '../office/jobs/jobs.ts'
import { listDrafts, removeDraft } from '../office/letters/drafts.ts'
import type { Office } from '../office/office.ts'
import { listRoles, removeRole, type Role } from '../office/roles/roles.ts'
import { changeSettings, settingsOf } from '../office/settings/settings.ts'
import { openStore } from '../office/store/open.ts'

export const SAMPLE = { business: 'Crumb & Steel', project: 'shop', connection: 'site', site: 'sample-site' }
/** The sample's drafts have ids that begin so. */
export const SAMPLE_DRAFT = 'sample_'

/** A role of the sample's that the owner has given a model is theirs. */
const isScripted = (role: Role): boolean => role.runtime === 'script'

const KEPT_SETTINGS = `id IN ('office', 'models', 'budgets', 'overview', 'link certificate')`

/** The jobs of a role that has since left count too. */
const OWN_ROWS = ['links', 'forecasts', 'phones', `jobs WHERE role NOT IN ('web', 'proofreader')`]

export function hasOwnWork(office: Office): boolean {
  const { store, folder } = office
  return (
    !listRoles(office).every(isScripted) ||
    listConnections(office).some(({ id }) => id !== SAMPLE.connection) ||
    listDrafts(office).some(({ id }) => !id.startsWith(SAMPLE_DRAFT)) ||
    readdirSync(folder.projects).some((name) => name !== SAMPLE.project) ||
    OWN_ROWS.some((rows) => store.number(`SELECT EXISTS (SELECT 1 FROM ${rows})`))
  )
}

/** Takes the sample's roles, drafts, connection and name out of the office. Its jobs stay on record. */
export function dismissSample(office: Office): void {
  const { store } = office
  store.transaction(() => {
    for (const { id: role } of listRoles(office).filter(isScripted)) {
      for (const { id } of store.all<{ id: string }>('SELECT id FROM jobs WHERE role = ?', role))
        if (!hasEnded(getJob(office, id))) stopJob(office, id)
      store.run('UPDATE jobs SET needsOwner = 0 WHERE role = ?', role)
      removeRole(office, role)
    }
    for (const { id } of listDrafts(office)) if (id.startsWith(SAMPLE_DRAFT)) removeDraft(office, id)
    const site = listConnections(office).find(({ id }) => id === SAMPLE.connection)
    if (site && JSON.stringify(site.settings).includes(SAMPLE.site)) removeConnection(office, site.id)
    if (settingsOf(office).businessName === SAMPLE.business) changeSettings(office, { businessName: '' })
    store.run(`DELETE FROM settings WHERE id = 'sample'`)
  })
}

/** With the office closed: puts the sample among its backups, and begins an empty one with the same settings and keys. */
export function startAfresh({ folder }: Pick<Office, 'folder'>): void {
  const name = `sample-${Date.now()}`
  const aside = join(folder.root, `.${name}`)
  const old = openStore(folder.store)
  const kept = {
    settings: old.all<object>(`SELECT * FROM settings WHERE ${KEPT_SETTINGS}`),
    secrets: old.all<object>('SELECT * FROM secrets'),
  }
  old.close()
  mkdirSync(aside, { mode: 0o700 })
  for (const path of [folder.vault, folder.roles, folder.project(SAMPLE.project), join(folder.root, SAMPLE.site)])
    if (existsSync(path)) renameSync(path, join(aside, basename(path)))
  mkdirSync(join(folder.vault, 'backups'), { recursive: true, mode: 0o700 })
  renameSync(aside, join(folder.vault, 'backups', name))
  const store = openStore(folder.store)
  for (const [table, rows] of Object.entries(kept)) for (const row of rows) store.insert(table, row)
  store.close()
}
