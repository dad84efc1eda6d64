import type { Job } from '../../jobs/jobs.ts'
import { patternsAt } from '../../permissions/permissions.ts'
import type { Role } from '../../roles/roles.ts'

interface Ability {
  name: string
  readOnly?: boolean
}

/** They end a job, leave a note, or write in its own folder. */
const HARMLESS = new Set(['report', 'message', 'feedback', 'ask_owner', 'remember', 'write', 'edit'])
const OWN = new Set(['add_claim', 'lower', 'flag', 'conclude'])

/**
 * The overview changes nothing, approves nothing and assigns nothing. A tool that is not known to be harmless is closed
 * to it. Only the owner can open `handover`, by naming it in the personnel file, and only for the owner's own briefs.
 */
export function isClosedToOverview(role: Role, job: Job, { name, readOnly }: Ability): boolean {
  if (role.duty !== 'overview' && job.kind !== 'overview') return false
  if (name === 'delegate' || name === 'spawn') return true
  if (readOnly || OWN.has(name)) return false
  if (job.kind === 'overview') return name !== 'feedback'
  if (name === 'handover') return job.sender !== 'owner' || patternsAt(role, 'free', name).length === 0
  return !HARMLESS.has(name)
}
