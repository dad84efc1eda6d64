import { requestApproval } from '../approvals/proposals.ts'
import { levelOf } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'
import type { Actor } from '../tools/tool.ts'
import type { Outward } from './actions.ts'
import { partsOf } from './links.ts'

/** Puts what a role wants to send to another owner's office before the owner. */
export function proposeOutward(actor: Actor, outward: Omit<Outward, 'kind'>, key?: string): Promise<object> {
  const { machine } = partsOf(outward.to)
  const why = `${machine} is another owner's office, so this goes outside.`
  if (actor.job.kind !== 'work') throw new Refusal(`${why} Only the holder of a job can ask for that.`)
  if (levelOf(actor.role, { ability: 'link.send', subjects: [outward.to, machine], otherwise: 'approval' }) === 'never')
    throw new Refusal(`${actor.role.title} may never send anything to ${machine}: its personnel file says so.`)
  // Through JSON, as the store will give it back: a signature is of those bytes.
  return requestApproval(actor, JSON.parse(JSON.stringify({ kind: 'link.send', ...outward })) as Outward, why, { key })
}
