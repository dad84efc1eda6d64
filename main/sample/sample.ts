import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import type { Server } from 'node:http'
import { join } from 'node:path'
import sirv from 'sirv'
import { listen, quietServer, shut } from '../doors/http.ts'
import { saveConnection } from '../office/connections/connections.ts'
import { change } from '../office/files/record.ts'
import { readBrief } from '../office/letters/briefs.ts'
import { saveDraft } from '../office/letters/drafts.ts'
import type { Office } from '../office/office.ts'
import { Refusal } from '../office/refusal.ts'
import { readPersonnelFile } from '../office/roles/personnelFile.ts'
import { listRoles, saveRole } from '../office/roles/roles.ts'
import { changeSettings, keep, recall } from '../office/settings/settings.ts'
import { dismissSample, SAMPLE, SAMPLE_DRAFT } from './leaving.ts'

const PROJECT = SAMPLE.project

/** The sample office: a small shop, whose live site is a folder that is served on this machine. */
export class Sample {
  readonly #office: Office
  readonly #resources: string
  readonly #live: string
  #server: Server | undefined
  site: string | undefined

  constructor(office: Office, resources: string) {
    this.#office = office
    this.#resources = resources
    this.#live = join(office.folder.root, SAMPLE.site)
  }

  /** Serves the site again, if this office is the sample. */
  async resume(): Promise<void> {
    const before = recall<{ port: number }>(this.#office, 'sample')?.port
    if (!before) return
    const port = await this.#serve(before)
    if (port === before) return
    // Another program has the old port, so the roles' permissions follow the site.
    for (const { id, ...file } of listRoles(this.#office)) {
      const free = file.permissions.free.map((rule) => rule.replace(`127.0.0.1:${before}`, `127.0.0.1:${port}`))
      if (free.join() !== file.permissions.free.join())
        saveRole(this.#office, { ...file, permissions: { ...file.permissions, free } }, id)
    }
    this.#announce(port)
  }

  async furnish(runtime?: string): Promise<void> {
    const office = this.#office
    if (this.#server || listRoles(office).length > 0)
      throw new Refusal(`The office in ${office.folder.root} already has roles. Choose an empty folder for the sample.`)
    const port = await this.#serve()
    const texts = (pattern: string): string[] =>
      globSync(pattern, { cwd: this.#resources })
        .toSorted()
        .map((name) => this.#read(name, port))
    for (const copy of [this.#live, office.folder.project(PROJECT)])
      cpSync(join(this.#resources, 'site'), copy, { recursive: true, force: false })
    writeFileSync(join(office.folder.project(PROJECT), 'unpublished.txt'), '')
    office.store.transaction(() => {
      changeSettings(office, { businessName: SAMPLE.business })
      saveConnection(office, { name: SAMPLE.connection, kind: 'folder', settings: { path: this.#live } })
      for (const file of texts('roles/*.md').map(readPersonnelFile))
        saveRole(office, runtime ? { ...file, runtime, script: undefined } : file)
      for (const [n, brief] of [...texts('briefs/*.md').map(readBrief).entries()].toReversed())
        saveDraft(office, brief, SAMPLE_DRAFT + n)
      this.#announce(port)
    })
  }

  dismiss(): void {
    if (!this.site) throw new Refusal('This office is not the sample.')
    dismissSample(this.#office)
    this.close()
  }

  close(): void {
    if (this.#server) shut(this.#server)
    this.#server = this.site = undefined
  }

  async #serve(preferred?: number): Promise<number> {
    this.#server = quietServer(sirv(this.#live, { dev: true }))
    const port = await listen(this.#server, { preferred })
    this.site = `http://127.0.0.1:${port}/`
    return port
  }

  #announce(port: number): void {
    keep(this.#office, 'sample', { port })
    const readme = join(this.#office.folder.project(PROJECT), 'README.md')
    change(this.#office, readme, this.#read('README.md', port), { actor: 'office' })
  }

  #read(name: string, port: number): string {
    return readFileSync(join(this.#resources, name), 'utf8').replaceAll('{{site}}', `127.0.0.1:${port}`)
  }
}
