import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { isWithin } from '../folder.ts'
import { isAddress, realPathOf } from '../files/access.ts'
import { admitPaths } from '../files/paths.ts'
import { createJob } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { projectNamed } from '../projects/projects.ts'
import { parseOrRefuse, Refusal } from '../refusal.ts'
import { roleNamed, type Role } from '../roles/roles.ts'
import { newId } from '../store/store.ts'
import { readFrontMatter } from './frontMatter.ts'
import { briefSchema, type Brief } from './letter.ts'
import { findTwin, post } from './letters.ts'

/** Starts a chain, and returns its first job. A key that was used before returns that brief's job. */
export function giveBrief(office: Office, to: string, brief: Brief, key?: string): string {
  const role = roleNamed(office, to)
  const identity = key && `brief:${key}`
  const twin = findTwin(office, identity)
  if (twin?.job) return twin.job
  const { project, request } = requestOf(office, role, brief)
  return office.store.transaction(() => {
    const job = createJob(office, { kind: 'work', sender: 'owner', role: role.id, project, request })
    post(office, { kind: 'brief', sender: 'owner', recipient: role.id, job: job.id, body: request, identity })
    return job.id
  })
}

/** A brief with its project and its links worked out. It is refused if one of them is not there. */
export function requestOf(office: Office, role: Role, brief: Brief): { project: string | undefined; request: Brief } {
  const project = brief.project ? projectNamed(office, brief.project) : role.project
  admitPaths(office, project, brief.paths)
  const base = project ? office.folder.project(project) : office.folder.root
  const request = { ...brief, context: brief.context?.map((link) => ownersLink(office, base, link)) }
  return { project, request }
}

function ownersLink({ folder }: Office, base: string, link: string): string {
  if (isAddress(link)) return link
  const path = [resolve(base, link), resolve(folder.root, link)].map(realPathOf).find((one) => existsSync(one))
  if (!path) throw new Refusal(`The brief links to ${link}, but there is no such file or folder in ${base}.`)
  if (isWithin(folder.vault, path)) throw new Refusal(`${link} is part of the office's store, which no role may read.`)
  return path
}

/** A brief written as Markdown: its fields in a leading `---` block, if any, and the goal below. */
export function readBrief(text: string): Brief {
  const { fields = {}, body } = readFrontMatter(text, Object.keys(briefSchema.shape))
  const goal = [fields.goal, body].filter(Boolean).map(String).join('\n\n')
  if (!goal.trim()) throw new Refusal('The brief has no goal. Write what is to be done into the file.')
  return parseOrRefuse(briefSchema, { ...fields, goal }, 'The brief')
}

/** Keeps a file that the owner dropped in a browser, which gives no path, so that a brief can link to it. */
export function keepDroppedFile({ folder }: Office, name: string, bytes: Buffer): string {
  const place = join(folder.root, 'dropped', newId('file'))
  mkdirSync(place, { recursive: true })
  const path = realPathOf(join(place, basename(name.replaceAll('\\', '/')).replace(/^\.*$/, 'file')))
  writeFileSync(path, bytes)
  return path
}
