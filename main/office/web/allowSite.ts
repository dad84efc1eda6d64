import { z } from 'zod'
import { getApproval } from '../approvals/approvals.ts'
import type { Office } from '../office.ts'
import { levelOf } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'
import { findRole, saveRole, type Role } from '../roles/roles.ts'
import { parseAddress, siteSubjects } from './addresses.ts'

const fetching = z.object({
  kind: z.literal('tool.call'),
  tool: z.literal('fetch'),
  input: z.object({ url: z.string() }),
})

function offer(office: Office, id: string): { site: string; allowed: boolean; role: Role } | undefined {
  const approval = getApproval(office, id)
  const [asked, role] = [fetching.safeParse(approval.frozen.action).data, findRole(office, approval.role)]
  if (!asked || !role) return undefined
  const url = parseAddress(asked.input.url)
  const site = url.hostname.replace(/^www\.(?=.+\.)|\.$/g, '')
  // An address may hold a star, which in a rule would stand for every site.
  if (!/^[\w.-]+$/.test(site)) return undefined
  const isFree = ({ permissions }: Role): boolean =>
    levelOf({ permissions }, { ability: 'fetch', subjects: siteSubjects(url), otherwise: 'approval' }) === 'free'
  // The agent chose this name. With ":*" the rule does not name it outright, so it opens no private address, and nothing to programs.
  const widened = {
    ...role,
    permissions: { ...role.permissions, free: [...role.permissions.free, `fetch(${site}:*)`] },
  }
  return isFree(widened) ? { site, allowed: isFree(role), role: widened } : undefined
}

/** For an approval to fetch an address: the site that the owner could allow the role for good, and whether they have. */
export function siteOnOffer(office: Office, approval: string): { site: string; allowed: boolean } | undefined {
  const found = offer(office, approval)
  return found && { site: found.site, allowed: found.allowed }
}

/** It signs nothing: the approval itself still waits. */
export function allowSite(office: Office, approval: string): void {
  const found = offer(office, approval)
  if (!found) throw new Refusal("This site cannot be allowed from here. Change the role's personnel file.")
  const { id, ...file } = found.role
  if (!found.allowed) saveRole(office, file, id)
}
