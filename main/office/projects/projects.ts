import { mkdirSync, readdirSync } from 'node:fs'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'

/** A project is a folder under projects/, so the owner can also make one in a file manager. */
export function listProjects({ folder }: Office): string[] {
  return readdirSync(folder.projects, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map((entry) => entry.name)
}

export function ensureProject({ folder }: Office, name: string): void {
  mkdirSync(folder.project(name), { recursive: true })
}

export function projectNamed(office: Office, name: string): string {
  const projects = listProjects(office)
  if (projects.includes(name)) return name
  const way =
    projects.length > 0 ? `The office has: ${projects.join(', ')}.` : `Make its folder in ${office.folder.projects}.`
  throw new Refusal(`There is no project "${name}". ${way}`)
}
