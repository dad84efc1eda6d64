import { z } from 'zod'
import type { Connector } from '../connections/connector.ts'
import { letterKey, points, prose } from '../letters/letter.ts'
import { levelOf } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'
import { now } from '../store/store.ts'
import { defineTool, type Tool } from '../tools/tool.ts'
import { headline } from '../wording.ts'
import { actionKindOf, type Action } from './action.ts'
import { requestApproval } from './proposals.ts'

export function proposeTool(connectors: Connector[]): Tool {
  const schemas = connectors.flatMap((connector) => connector.actions.map((action) => action.schema))
  const action = z.discriminatedUnion('kind', schemas as unknown as [z.ZodObject]) as unknown as z.ZodType<Action>
  return defineTool({
    name: 'propose',
    description:
      'The only way to send or publish anything. The owner signs it, the office sends it, and you are woken with the outcome.',
    input: z.strictObject({
      action,
      why: prose,
      key: letterKey.optional().describe('The same key is never sent twice'),
    }),
    offeredTo: (job) => job.kind === 'work',
    step: ({ why }) => `Asked you to countersign: ${headline(why)}`,
    run({ action, why, key }, call) {
      const subjects = [action.connection ?? '', ...(actionKindOf(call.office, action.kind).subjects?.(action) ?? [])]
      if (levelOf(call.role, { ability: action.kind, subjects, otherwise: 'approval' }) === 'never') {
        throw new Refusal(
          `${call.role.title} may never propose this ${action.kind}: its personnel file says so. Tell the owner in your report.`,
        )
      }
      return requestApproval(call, action, why, key)
    },
  })
}

export const review = defineTool({
  name: 'review',
  description: 'Finish your review. List only problems that affect correctness.',
  input: z.strictObject({ ok: z.boolean(), problems: points.optional() }),
  offeredTo: (job) => job.kind === 'review',
  step: ({ ok }) => (ok ? 'Found no problems' : 'Found problems'),
  run({ ok, problems = [] }, { office, job }) {
    if (!ok && problems.length === 0) throw new Refusal('A review that is not ok must list its problems.')
    const verdict = office.secrets.redact({ by: job.role, ok, problems, at: now() })
    office.store.transaction(() => {
      office.store.run(`UPDATE approvals SET review = ? WHERE id = ? AND state = 'in-review'`, verdict, job.subject)
      office.store.update('jobs', job.id, {
        report: { summary: verdict.problems.join('\n') || 'No objections.', claims: [] },
      })
    })
    return { job: job.id }
  },
})
