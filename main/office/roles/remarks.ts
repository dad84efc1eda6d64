import type { Office } from '../office.ts'
import { patternsAt } from '../permissions/permissions.ts'
import { listSome } from '../wording.ts'
import { findRole, type Role } from './roles.ts'

/** What a personnel file gives its role beyond the defaults, for the owner to read before they agree to it. */
export function grantsOf({ permissions, command, sandbox, duty, project, budget, spawns }: Role): string[] {
  const limits = Object.entries(budget).map(([name, value]) => `${name} ${value}`)
  const grants = [
    permissions.free.length > 0 && `May do without asking: ${permissions.free.join(', ')}`,
    command && `Runs its own program: ${command}`,
    sandbox === 'none' && 'Runs with no sandbox',
    duty === 'overview' && 'Reads every project',
    duty === 'review' && 'Reviews what others propose',
    duty === 'observer' && 'Reads what others did, in runs that start by themselves',
    spawns && `May start up to ${spawns.most} roles of its own`,
    project && `Works in the project ${project}`,
    limits.length > 0 && `Has its own budget: ${limits.join(', ')}`,
  ]
  return grants.flatMap((grant) => grant || [])
}

/** What an imported file asks for and does not get, or gets and may not mean. */
export function remarksOn(office: Office, role: Role, unused: string[], hasSkill: (id: string) => boolean): string[] {
  const remarks: string[] = []
  if (role.reportsTo && !findRole(office, role.reportsTo))
    remarks.push(`It reports to "${role.reportsTo}", whom the office does not have. Until then it reports to you.`)
  if (role.reviewer && !findRole(office, role.reviewer))
    remarks.push(`Its reviewer is "${role.reviewer}", whom the office does not have.`)
  const absent = role.skills?.filter((id) => !hasSkill(id)) ?? []
  if (absent.length > 0) remarks.push(`The office does not have its skills ${listSome(absent)}.`)
  for (const rule of role.disallowedTools?.filter((one) => one.includes('(')) ?? []) {
    const tool = rule.slice(0, rule.indexOf('('))
    remarks.push(
      `"disallowedTools: ${rule}" takes away all of ${tool}, as it does in Claude Code. To forbid only that, put it under "never" in its permissions.`,
    )
  }
  const abilities = [...office.tools.map(({ name }) => name), ...office.actions.map(({ kind }) => kind)]
  const idle = [...role.permissions.never, ...role.permissions.approval].filter((rule) => {
    const permissions = { free: [], approval: [], never: [rule] }
    return abilities.every((ability) => patternsAt({ permissions }, 'never', ability).length === 0)
  })
  if (idle.length > 0) remarks.push(`These rules name no tool or action, so they limit nothing: ${listSome(idle)}.`)
  if (unused.length > 0) remarks.push(`These fields mean nothing here, and were left out: ${listSome(unused)}.`)
  return remarks
}
