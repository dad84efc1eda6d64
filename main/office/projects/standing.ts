import { hasOpenWeb } from '../files/access.ts'
import { recallNotes } from '../memory/memory.ts'
import { offerSkills } from '../skills/skills.ts'
import { ruleLine, rulesOf } from '../teaching/rules.ts'
import type { Actor } from '../tools/tool.ts'
import { projectOf } from './projects.ts'

/** All of it is the owner's word, and stays the same from run to run until the owner changes it. */
export interface Standing {
  rules: string[]
  officeMemory: string[]
  projectInstructions: string
  views: string[]
  skills: string[]
}

export function standingFor({ office, role, job }: Actor): Standing {
  const project = job.project ? projectOf(office, job.project) : undefined
  return {
    rules: rulesOf(office, role.id).map(ruleLine),
    officeMemory: hasOpenWeb(role) ? [] : recallNotes(office, undefined),
    projectInstructions: project?.instructions ?? '',
    views: project?.views ?? [],
    skills: offerSkills(office, role),
  }
}
