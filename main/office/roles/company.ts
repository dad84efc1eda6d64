import { posix } from 'node:path'
import { readFrontMatter } from '../letters/frontMatter.ts'
import { Refusal } from '../refusal.ts'
import { readSkillFile, SKILL_FILE, type SkillFiles } from '../skills/skills.ts'
import { slug } from './personnelFile.ts'
import { reasonFor, textOf, type Found } from './sources.ts'

const LARGEST_SKILL = 20 << 20

/** What a file of a Paperclip company package, or of a `.claude` folder, is by its name. */
export function partOf({ key }: Found): 'skill' | 'team' | 'company' | 'plan' | 'settings' | 'role' | 'other' {
  const name = posix.basename(key)
  if (/^skill\.md$/i.test(name)) return 'skill'
  if (name === 'TEAM.md') return 'team'
  if (name === 'COMPANY.md') return 'company'
  if (name === 'PROJECT.md' || name === 'TASK.md') return 'plan'
  if (name === '.paperclip.yaml') return 'settings'
  return /\.(?:md|markdown|txt)$/i.test(name) ? 'role' : 'other'
}

/** In a package a role is a folder with an AGENTS.md, and others name it by that folder. */
export function packageFolderOf({ key }: Found): string | undefined {
  return /(?:^|\/)([^/]+)\/AGENTS?\.md$/i.exec(key)?.[1]
}

export interface Team {
  name: string
  /** The keys of its members' files. */
  members: string[]
}

export function readTeam(file: Found): Team {
  const { fields = {} } = readFrontMatter(textOf(file), ['name', 'manager', 'includes'])
  if (typeof fields.name !== 'string') throw new Refusal('It describes a team, but gives it no name.')
  const paths = [fields.manager, fields.includes].flat().filter((path) => typeof path === 'string')
  return { name: fields.name.slice(0, 300), members: paths.map((path) => posix.join(posix.dirname(file.key), path)) }
}

/** Takes the files that belong to each skill out of the list. A package's agents stay in it, wherever they lie. */
export function gatherSkills(files: Found[]): { rest: Found[]; companions: Map<Found, Found[]> } {
  const skills = new Map(
    files.filter((file) => partOf(file) === 'skill').map((file) => [posix.dirname(file.key), file]),
  )
  const companions = new Map([...skills.values()].map((skill) => [skill, [] as Found[]]))
  const rest = files.filter((file) => {
    if (partOf(file) === 'skill' || packageFolderOf(file)) return true
    for (let folder = posix.dirname(file.key); folder !== posix.dirname(folder); folder = posix.dirname(folder)) {
      const skill = skills.get(folder)
      if (skill) return !companions.get(skill)?.push(file)
    }
    return true
  })
  return { rest, companions }
}

function bytesOf(companion: Found): Buffer {
  try {
    return companion.read(LARGEST_SKILL)
  } catch (error) {
    throw new Refusal(`The skill and its folder were left out because of ${companion.path}: ${reasonFor(error)}`)
  }
}

export function readSkill(file: Found, companions: Found[]): { id: string; aliases: string[]; files: SkillFiles } {
  const text = textOf(file)
  const folder = posix.dirname(file.key)
  const [id, ...aliases] = [readSkillFile(text).name ?? '', posix.basename(folder)].map(slug).filter(Boolean)
  if (!id) throw new Refusal('It is a skill with no name. Give it one in its "---" block.')
  const files: SkillFiles = new Map([[SKILL_FILE, Buffer.from(text)]])
  let room = LARGEST_SKILL
  for (const companion of companions) {
    const bytes = bytesOf(companion)
    if ((room -= bytes.length) < 0) throw new Refusal(`The skill's folder holds more than ${LARGEST_SKILL >> 20} MB.`)
    files.set(companion.key.slice(folder.length + 1), bytes)
  }
  return { id, aliases, files }
}
