import { hasOpenWeb } from '../files/access.ts'
import type { PersonnelFile } from '../roles/personnelFile.ts'

export type Rights = Pick<PersonnelFile, 'permissions' | 'tools' | 'disallowedTools'>

/** The parent's rights, less what `own` forbids. Nothing that `own` allows counts. */
export function rightsUnder(parent: Rights, own: Rights): Rights {
  const { permissions, tools, disallowedTools } = parent
  const narrowed = { ...permissions, never: [...new Set([...permissions.never, ...own.permissions.never])] }
  // A role that loses the open web may read every colleague's folder, which its parent may not.
  const keepsItsSight = hasOpenWeb({ permissions }) === hasOpenWeb({ permissions: narrowed })
  return { permissions: keepsItsSight ? narrowed : permissions, tools, disallowedTools }
}

/** A spawned role's file, held to its parent's as that stands now. */
export function heldTo(parent: PersonnelFile, file: PersonnelFile): PersonnelFile {
  const { runtime, model, command, script, sandbox, reviewer, reviewResults } = parent
  return {
    ...file,
    ...rightsUnder(parent, file),
    runtime,
    model,
    command,
    script,
    sandbox,
    reviewer: reviewer === file.name ? undefined : reviewer,
    reviewResults,
    duty: undefined,
    spawns: undefined,
    budget: { ...parent.budget, dayUsd: parent.spawns?.dayUsd },
  }
}
