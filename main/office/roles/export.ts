import { writeFrontMatter } from '../letters/frontMatter.ts'
import { isFar } from '../links/links.ts'
import type { Office } from '../office.ts'
import { isListed, levelOf } from '../permissions/permissions.ts'
import { filesOfSkill, skillIds } from '../skills/skills.ts'
import { listRoles, roleNamed, type Role } from './roles.ts'

/** Claude Code's tools, each with the ability that it stands for here. */
const abilities = {
  Read: 'read',
  Glob: 'search',
  Grep: 'search',
  Write: 'write',
  Edit: 'edit',
  Bash: 'shell',
  WebFetch: 'fetch',
  WebSearch: 'web_search',
  Agent: 'delegate',
}

/** Claude Code needs a lower-case name and a description, and passes over the fields that are ours alone. */
function asAgentFile(role: Role): string {
  const { id, name: _, description, instructions, tools, disallowedTools = [], permissions, budget, ...ours } = role
  const inTheirWords = (rule: string): string[] => {
    const names = Object.entries(abilities).flatMap(([name, ability]) => (ability === rule ? name : []))
    return names.length > 0 ? names : [rule]
  }
  const forbidden = Object.entries(abilities).flatMap(([name, ability]) =>
    isListed(role, ability) && levelOf({ permissions }, { ability, otherwise: 'free' }) === 'never' ? name : [],
  )
  const rules = Object.entries(permissions).filter(([, list]) => list.length > 0)
  const fields = {
    name: id,
    description: description ?? (role.delivers ? `${role.title}. Delivers: ${role.delivers}` : role.title),
    tools: tools?.length ? tools.flatMap(inTheirWords).join(', ') : tools,
    disallowedTools: [...disallowedTools.flatMap(inTheirWords), ...forbidden].join(', ') || undefined,
    ...ours,
    permissions: rules.length > 0 ? Object.fromEntries(rules) : undefined,
    budget: Object.keys(budget).length > 0 ? budget : undefined,
  }
  return writeFrontMatter(fields, instructions)
}

/** The roles named, or all, with their skills, laid out as a `.claude` folder is. */
export function exportRoles(office: Office, names?: string[]): { path: string; base64: string }[] {
  const roles = names?.length
    ? names.map((name) => roleNamed(office, name))
    : listRoles(office).filter(({ id }) => !isFar(id))
  const skills = skillIds(office).filter((id) => !names?.length || roles.some((role) => role.skills?.includes(id)))
  return [
    ...roles.map((role) => [`agents/${role.id}.md`, Buffer.from(asAgentFile(office.secrets.redact(role)))] as const),
    ...skills.flatMap((id) =>
      [...filesOfSkill(office, id)].map(([name, bytes]) => [`skills/${id}/${name}`, bytes] as const),
    ),
  ].map(([path, bytes]) => ({ path, base64: bytes.toString('base64') }))
}
