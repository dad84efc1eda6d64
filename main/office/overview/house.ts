import type { Office } from '../office.ts'
import { listRoles } from '../roles/roles.ts'
import { isCleared, raisedFindings, type Finding } from './findings.ts'

export function houseFindings(office: Office): Finding[] {
  const unrestricted = listRoles(office)
    .filter((role) => role.sandbox === 'none')
    .map(({ id, title }) => ({
      key: `unrestricted:${id}`,
      kind: 'unrestricted',
      role: id,
      text: `${title} (${id}) is unrestricted: it runs with no sandbox, so it can do whatever you can on this computer.`,
    }))
  return [...unrestricted.filter(({ key }) => !isCleared(office, key)), ...raisedFindings(office)]
}
