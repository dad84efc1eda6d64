import { z } from 'zod'
import { connectorOf } from '../connections/connections.ts'
import type { Connector } from '../connections/connector.ts'
import { grantedConnections, refuseUngranted } from '../connections/grants.ts'
import { letterKey, points, prose } from '../letters/letter.ts'
import { linkInvite } from '../links/actions.ts'
import { levelOf, patternsAt } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'
import { now } from '../store/store.ts'
import { defineTool, type Actor, type Tool } from '../tools/tool.ts'
import { headline } from '../wording.ts'
import { actionKindOf, type Action, type ActionKind } from './action.ts'
import { requestApproval, type Terms } from './proposals.ts'

function proposalOf(kinds: ActionKind[]): z.ZodType<{ action: Action; why: string } & Terms> {
  const schemas = kinds.map((kind) => kind.schema) as unknown as [z.ZodObject]
  return z.strictObject({
    action: z.discriminatedUnion('kind', schemas) as unknown as z.ZodType<Action>,
    why: prose,
    key: letterKey.optional().describe('The same key is never sent twice'),
    expires: z.iso.datetime({ offset: true }).optional().describe('ISO time, if it is no use after that'),
  })
}

function kindsFor(actor: Actor): ActionKind[] {
  const granted = grantedConnections(actor).flatMap(({ kind }) => connectorOf(actor.office, kind).actions)
  // Few roles have a use for it, so only those whose file names it are told of it.
  if (patternsAt(actor.role, 'approval', linkInvite.kind).length > 0) granted.push(linkInvite)
  return actor.office.actions.filter(
    (kind) => granted.includes(kind) && levelOf(actor.role, { ability: kind.kind, otherwise: 'approval' }) !== 'never',
  )
}

export function proposeTool(connectors: Connector[]): Tool {
  const shown = new Map<string, z.ZodType>()
  return defineTool({
    name: 'propose',
    description:
      'The only way to send or publish anything. The owner signs it, the office sends it, and you are woken with the outcome.',
    input: proposalOf([...connectors.flatMap((connector) => connector.actions), linkInvite]),
    offeredTo: (job) => job.kind === 'work',
    shownTo(actor) {
      const kinds = kindsFor(actor)
      const names = kinds.map((kind) => kind.kind).join()
      if (names && !shown.has(names)) shown.set(names, proposalOf(kinds))
      return shown.get(names)
    },
    step: ({ why }) => `Asked you to countersign: ${headline(why)}`,
    run({ action, why, ...terms }, call) {
      const subjects = [action.connection ?? '', ...(actionKindOf(call.office, action.kind).subjects?.(action) ?? [])]
      if (levelOf(call.role, { ability: action.kind, subjects, otherwise: 'approval' }) === 'never') {
        throw new Refusal(
          `${call.role.title} may never propose this ${action.kind}: its personnel file says so. Tell the owner in your report.`,
        )
      }
      if (action.connection !== undefined) refuseUngranted(call, action.connection, 'propose')
      return requestApproval(call, action, why, terms)
    },
  })
}

export const review = defineTool({
  name: 'review',
  description: 'Finish your review. List only problems that affect correctness.',
  input: z.strictObject({
    ok: z.boolean(),
    problems: points.optional(),
    checked: points.optional().describe('What you found to be right, a few words each'),
  }),
  offeredTo: (job) => job.kind === 'review',
  step: ({ ok }) => (ok ? 'Found no problems' : 'Found problems'),
  run({ ok, problems = [], checked = [] }, { office, job }) {
    if (!ok && problems.length === 0) throw new Refusal('A review that is not ok must list its problems.')
    const verdict = office.secrets.redact({ by: job.role, ok, problems, checked, at: now() })
    const summary = verdict.problems.join('\n') || 'No objections.'
    office.store.update('jobs', job.id, { report: { summary, claims: [], review: verdict } })
    return { job: job.id }
  },
})
