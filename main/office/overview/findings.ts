import type { Office } from '../office.ts'
import { listRoles } from '../roles/roles.ts'

/** Something about the office itself that the owner should know. */
export interface HouseFinding {
  kind: string
  text: string
  role?: string
  job?: string
}

export function houseFindings(office: Office): HouseFinding[] {
  return listRoles(office)
    .filter((role) => role.sandbox === 'none')
    .map(({ id, title }) => ({
      kind: 'unrestricted',
      role: id,
      text: `${title} (${id}) is unrestricted: it runs with no sandbox, so it can do whatever you can on this computer.`,
    }))
}
