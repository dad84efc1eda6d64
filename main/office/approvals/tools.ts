import { z } from 'zod'
import { connectorOf } from '../connections/connections.ts'
import type { Connector } from '../connections/connector.ts'
import { grantedConnections, refuseUngranted } from '../connections/grants.ts'
import { getJob } from '../jobs/jobs.ts'
import { letterKey, points, prose } from '../letters/letter.ts'
import { linkInvite } from '../links/actions.ts'
import { levelOf, patternsAt } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'
import { now } from '../store/store.ts'
import { countRepeat, rulesOf } from '../teaching/rules.ts'
import { defineTool, type Actor, type Tool } from '../tools/tool.ts'
import { headline } from '../wording.ts'
import type { Action, ActionKind } from './action.ts'
import { actionsIn, batchAsShown, batchOf } from './batch.ts'
import { refuseBarred, requestApproval, type Terms } from './proposals.ts'

function proposalOf(kinds: ActionKind[], batch: z.ZodType): z.ZodType<{ action: Action; why: string } & Terms> {
  const schemas = [...kinds.map((kind) => kind.schema), batch] as unknown as [z.ZodObject]
  return z.strictObject({
    action: z.discriminatedUnion('kind', schemas) as unknown as z.ZodType<Action>,
    why: prose,
    key: letterKey.optional().describe('The same key is never sent twice'),
    expires: z.iso.datetime({ offset: true }).optional().describe('ISO time, if it is no use after that'),
    basedOn: points.optional().describe('Files whose change must stop the send'),
    finish: z.boolean().optional().describe('End the job on the receipt, with no report'),
  })
}

function kindsFor(actor: Actor): ActionKind[] {
  const granted = grantedConnections(actor).flatMap(({ kind }) => connectorOf(actor.office, kind).actions)
  // Few roles have a use for it, so only those whose file names it are told of it.
  if (patternsAt(actor.role, 'approval', linkInvite.kind).length > 0) granted.push(linkInvite)
  return actor.office.actions.filter(
    (kind) =>
      granted.includes(kind) &&
      [kind.kind, kind.itemKind ?? kind.kind].every(
        (ability) => levelOf(actor.role, { ability, otherwise: 'approval' }) !== 'never',
      ),
  )
}

export function proposeTool(connectors: Connector[]): Tool {
  const all = connectors.flatMap((connector) => connector.actions)
  const shown = new Map<string, z.ZodType>()
  return defineTool({
    name: 'propose',
    description:
      'The only way to send or publish anything. The owner signs it, the office sends it, and you are woken with the outcome.',
    input: proposalOf([...all, linkInvite], batchOf(all).schema),
    offeredTo: (job) => job.kind === 'work',
    shownTo(actor) {
      const kinds = kindsFor(actor)
      const names = kinds.map((kind) => kind.kind).join()
      if (names && !shown.has(names)) shown.set(names, proposalOf(kinds, batchAsShown))
      return shown.get(names)
    },
    step: ({ why }) => `Asked you to countersign: ${headline(why)}`,
    run({ action, why, ...terms }, call) {
      for (const one of actionsIn(action)) {
        refuseBarred(call, one)
        if (one.connection !== undefined) refuseUngranted(call, one.connection, 'propose')
      }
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
    broke: z.array(z.int().positive()).max(50).optional().describe("The numbers of the owner's rules that it breaks"),
  }),
  offeredTo: (job) => job.kind === 'review',
  step: ({ ok }) => (ok ? 'Found no problems' : 'Found problems'),
  run({ ok, problems = [], checked = [], broke = [] }, { office, job }) {
    if (ok && broke.length > 0) throw new Refusal("What breaks a rule of the owner's is not ok.")
    if (!ok && problems.length === 0) throw new Refusal('A review that is not ok must list its problems.')
    const author = getJob(office, job.parent ?? '')
    for (const [index, rule] of rulesOf(office, author.role).entries())
      if (broke.includes(index + 1)) countRepeat(office, rule.id, `${author.id} ${author.wakeUps - 1}`, job.role)
    const verdict = office.secrets.redact({ by: job.role, ok, problems, checked, at: now() })
    const summary = verdict.problems.join('\n') || 'No objections.'
    office.store.update('jobs', job.id, { report: { summary, claims: [], review: verdict } })
    return { job: job.id }
  },
})
