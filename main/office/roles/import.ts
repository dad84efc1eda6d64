import { globSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Office } from '../office.ts'
import { codeOf, messageOf, Refusal } from '../refusal.ts'
import { readPersonnelFile, slug } from './personnelFile.ts'
import { findRole, saveRole } from './roles.ts'

const LARGEST_FILE = 1 << 20

/** A file or folder on this machine, or a dropped file with its text. */
export interface Source {
  path: string
  text?: string | undefined
}

export interface ImportResult {
  imported: { id: string; path: string }[]
  skipped: { path: string; reason: string }[]
}

export interface ImportOptions {
  /** Take files that run a program of their own or lift the sandbox. */
  trust?: boolean | undefined
  /** Replace the files of roles that the office already has. */
  replace?: boolean | undefined
}

export function importRoles(office: Office, sources: Source[], { trust, replace }: ImportOptions): ImportResult {
  const result: ImportResult = { imported: [], skipped: [] }
  const importOne = ({ path, text }: Source): void => {
    if (text === undefined && statSync(path).size > LARGEST_FILE) throw new Refusal('It is larger than 1 MB.')
    const file = readPersonnelFile(text ?? readFileSync(path, 'utf8'))
    const id = slug(file.name)
    if (!trust && (file.command !== undefined || file.sandbox === 'none')) {
      throw new Refusal('It runs a program of its own or lifts the sandbox. Read it, then import it with --trust.')
    }
    const twin = result.imported.find((role) => role.id === id)
    if (twin) throw new Refusal(`${twin.path} is also called "${id}". Rename one of them.`)
    if (!replace && findRole(office, id)) {
      throw new Refusal(`The office already has a role "${id}". Rename this one, or import it with --replace.`)
    }
    result.imported.push({ id: saveRole(office, file).id, path })
  }
  const attempt = (path: string, work: () => void): void => {
    try {
      work()
    } catch (error) {
      result.skipped.push({
        path,
        reason: codeOf(error) === 'ENOENT' ? 'There is no such file or folder.' : messageOf(error),
      })
    }
  }
  office.store.transaction(() => {
    for (const source of sources) {
      attempt(source.path, () => {
        for (const file of filesOf(source)) attempt(file.path, () => importOne(file))
      })
    }
  })
  return result
}

function filesOf(source: Source): Source[] {
  if (source.text !== undefined || !statSync(source.path).isDirectory()) return [source]
  const names = globSync('**/*.{md,MD,markdown}', { cwd: source.path, exclude: ['**/node_modules/**'] })
  if (names.length === 0) throw new Refusal('The folder holds no Markdown file.')
  return names.toSorted().map((name) => ({ path: join(source.path, name) }))
}
