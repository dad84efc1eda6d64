import { posix } from 'node:path'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { filesOfSkill, installSkill, skillIds } from '../skills/skills.ts'
import { listSome } from '../wording.ts'
import { gatherSkills, packageFolderOf, partOf, readSkill, readTeam, type Team } from './company.ts'
import { grantsOf, remarksOn } from './remarks.ts'
import { readAgentFile, slug, type PersonnelFile } from './personnelFile.ts'
import { findRole, saveRole } from './roles.ts'
import { filesOf, reasonFor, textOf, type Found, type Source } from './sources.ts'

export interface ImportResult {
  imported: {
    id: string
    path: string
    title: string
    reportsTo: string | null
    replaced: boolean
    /** What its file gives it beyond the defaults. */
    grants: string[]
    /** What the owner would not expect. */
    remarks: string[]
  }[]
  /** Every other file. `used` marks one that is no role, and was taken as something else. */
  skipped: { path: string; reason: string; used?: true; needs?: 'trust' | 'choice' }[]
  skills: string[]
}

export interface ImportOptions {
  /** Take files that run a program of their own or lift the sandbox. */
  trust?: boolean | undefined
  /** Replace the roles and skills that the office already has. */
  replace?: boolean | undefined
  /** Hire a namesake under a numbered name. */
  keepBoth?: boolean | undefined
  /** Say what would happen, and change nothing. */
  preview?: boolean | undefined
}

interface Applicant {
  source: Found
  id: string
  /** What others in the import may call it. */
  names: string[]
  file: PersonnelFile
  unused: string[]
}

const notRoles = {
  company: 'It describes the company, not a role.',
  plan: 'It describes a project or a task, not a role. An import starts no work.',
  settings: "It holds Paperclip's own settings and the names of its secrets, which an import never takes.",
  other: 'It is not a Markdown file.',
}

class Held extends Refusal {
  readonly needs: 'trust' | 'choice'

  constructor(needs: Held['needs'], reason: string) {
    super(reason)
    this.needs = needs
  }
}

export function importRoles(office: Office, sources: Source[], options: ImportOptions): ImportResult {
  const intake = new Intake(office, options)
  const rollBack = new Error('preview')
  try {
    office.store.transaction(() => {
      intake.take(sources)
      if (options.preview) throw rollBack
    })
  } catch (error) {
    if (error !== rollBack) throw error
  }
  return intake.result
}

class Intake {
  readonly result: ImportResult = { imported: [], skipped: [], skills: [] }
  readonly #office: Office
  readonly #options: ImportOptions
  readonly #applicants = new Map<string, Applicant>()
  readonly #teams: Team[] = []
  /** Each skill's id, by what a role's file may call it. */
  readonly #skills: Map<string, string>

  constructor(office: Office, options: ImportOptions) {
    this.#office = office
    this.#options = options
    this.#skills = new Map(skillIds(office).map((id) => [id, id]))
  }

  take(sources: Source[]): void {
    const files: Found[] = []
    for (const source of sources) this.#attempt(source, () => files.push(...filesOf(source)))
    const { rest, companions } = gatherSkills(files)
    for (const file of rest) this.#attempt(file, () => this.#read(file, companions.get(file) ?? []))
    const known = Map.groupBy(
      [...this.#applicants.values()].flatMap((applicant) => applicant.names.map((name) => ({ name, applicant }))),
      ({ name }) => name,
    )
    const namesakes = (name: string): Applicant[] => known.get(name)?.map(({ applicant }) => applicant) ?? []
    const hired: (() => void)[] = []
    for (const one of this.#applicants.values()) this.#attempt(one.source, () => hired.push(this.#hire(one, namesakes)))
    // Only now is it known who is missing.
    for (const tell of hired) tell()
  }

  #attempt({ path }: { path: string }, work: () => unknown): void {
    try {
      work()
    } catch (error) {
      this.result.skipped.push({ path, reason: reasonFor(error), ...(error instanceof Held && { needs: error.needs }) })
    }
  }

  #read(file: Found, companions: Found[]): void {
    const part = partOf(file)
    const used = (reason: string): void => void this.result.skipped.push({ path: file.path, reason, used: true })
    const beside = companions.length > 0 ? `, with ${listSome(companions.map(({ key }) => posix.basename(key)))}` : ''
    if (part === 'skill')
      return used(`It is not a role, and was added as the skill ${this.#addSkill(file, companions)}${beside}.`)
    if (part === 'team') {
      const team = readTeam(file)
      this.#teams.push(team)
      return used(`It is not a role. Its members are in the department ${team.name}.`)
    }
    if (part !== 'role') throw new Refusal(notRoles[part])
    this.#apply(file)
  }

  #addSkill(file: Found, companions: Found[]): string {
    const { id, aliases, files } = readSkill(file, companions)
    const { skills } = this.result
    const present = skillIds(this.#office).includes(id) ? filesOfSkill(this.#office, id) : undefined
    const same = present?.size === files.size && [...files].every(([name, bytes]) => present.get(name)?.equals(bytes))
    if (!same && skills.includes(id))
      throw new Refusal(`Another skill of this import is also called "${id}". Rename one.`)
    if (!same && present && !this.#options.replace)
      throw new Held(
        'choice',
        `The office already has another skill "${id}". Rename this one, or import it with --replace.`,
      )
    if (!same && !this.#options.preview) installSkill(this.#office, id, files)
    for (const name of [id, ...aliases]) if (name === id || !this.#skills.has(name)) this.#skills.set(name, id)
    if (!skills.includes(id)) skills.push(id)
    return id
  }

  #apply(source: Found): void {
    const { trust, replace, keepBoth } = this.#options
    const folder = packageFolderOf(source)
    const { file, unused } = readAgentFile(textOf(source), folder)
    if (!trust && (file.command !== undefined || file.sandbox === 'none'))
      throw new Held(
        'trust',
        'It runs a program of its own or lifts the sandbox. Read it, then import it with --trust.',
      )
    const own = slug(file.name)
    const taken = (id: string): boolean => this.#applicants.has(id) || (!replace && !!findRole(this.#office, id))
    // Two agents of a package may share a name, but never a folder.
    let id = this.#applicants.has(own) && folder ? slug(folder) || own : own
    if (keepBoth) for (let number = 2; taken(id); number++) id = `${own.slice(0, 58)}-${number}`
    const twin = this.#applicants.get(id)?.source.path
    if (twin) throw new Held('choice', `${twin} is also called "${id}". Rename one, or import them with --keep-both.`)
    if (taken(id))
      throw new Held('choice', `The office already has a role "${id}". Import this one with --replace or --keep-both.`)
    const names = folder ? [slug(folder), own] : [own]
    this.#applicants.set(id, { source, id, names, unused, file: id === own ? file : { ...file, name: id } })
  }

  #hire({ source, id, file: given, unused }: Applicant, namesakes: (name: string) => Applicant[]): () => void {
    const office = this.#office
    // Of several with the name, the one from the same package: whose path has most in common with this one's.
    const steps = ({ source: other }: Applicant): number => posix.relative(source.key, other.key).split('/').length
    const resolve = (name?: string): string | undefined =>
      name &&
      (namesakes(name)
        .filter((other) => other.id !== id)
        .toSorted((a, b) => steps(a) - steps(b))[0]?.id ??
        name)
    const file = {
      ...given,
      reportsTo: resolve(given.reportsTo),
      reviewer: resolve(given.reviewer),
      department:
        given.department ?? this.#teams.find(({ members }) => members.includes(posix.normalize(source.key)))?.name,
      skills: given.skills?.map((name) => this.#skills.get(name) ?? name),
    }
    const replaced = !!findRole(office, id)
    const role = saveRole(office, file)
    return () =>
      this.result.imported.push({
        id,
        path: source.path,
        title: role.title,
        reportsTo: role.reportsTo && findRole(office, role.reportsTo) ? role.reportsTo : null,
        replaced,
        grants: grantsOf(role),
        remarks: remarksOn(office, role, unused, (skill) => this.#skills.has(skill)),
      })
  }
}
