import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { readPersonnelFile, type PersonnelFile } from './personnelFile.ts'
import { findRole, listRoles, saveRole } from './roles.ts'

/** The roles of a small business, from the personnel files in a folder. */
export function readTemplate(folder: string): PersonnelFile[] {
  return readdirSync(folder)
    .toSorted()
    .map((name) => readPersonnelFile(readFileSync(join(folder, name), 'utf8')))
}

export interface Staffing {
  /** Without it, all of them. */
  only?: string[] | undefined
  runtime?: string | undefined
  model?: string | undefined
}

/** Hires from the template. A role that the office already has stays as it is. */
export function hireFromTemplate(
  office: Office,
  template: PersonnelFile[],
  { only, runtime, model }: Staffing,
): { hired: string[]; present: string[] } {
  const names = template.map(({ name }) => name)
  const unknown = only?.find((name) => !names.includes(name))
  if (unknown) throw new Refusal(`The template has no role "${unknown}". It has: ${names.join(', ')}.`)
  const wanted = only ?? names
  const present = wanted.filter((name) => findRole(office, name))
  const joining = template.filter(({ name }) => wanted.includes(name) && !present.includes(name))
  const staff = new Set([...listRoles(office).map(({ id }) => id), ...wanted])
  const ifHere = (id?: string): string | undefined => (id && staff.has(id) ? id : undefined)
  const hired = office.store.transaction(() =>
    joining.map((file) => {
      const lines = { reportsTo: ifHere(file.reportsTo), reviewer: ifHere(file.reviewer) }
      return saveRole(office, { ...file, ...lines, runtime: runtime ?? file.runtime, model }).id
    }),
  )
  return { hired, present }
}
