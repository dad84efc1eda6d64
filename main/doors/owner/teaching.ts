import { z } from 'zod'
import { getApproval } from '../../office/approvals/approvals.ts'
import { roleNamed } from '../../office/roles/roles.ts'
import { addRule, countRepeat, removeRule, ruleSchema, rulesOf } from '../../office/teaching/rules.ts'
import { byId, id, procedure, router } from './trpc.ts'

export const rules = router({
  list: procedure
    .input(z.object({ role: id }))
    .query(({ ctx, input }) => rulesOf(ctx.office, roleNamed(ctx.office, input.role).id)),
  add: procedure.input(ruleSchema).mutation(({ ctx, input }) => addRule(ctx.office, input)),
  remove: procedure.input(byId).mutation(({ ctx, input }) => removeRule(ctx.office, input.id)),
  /** The owner has found the rule broken in this approval. */
  broken: procedure.input(byId.extend({ approval: id })).mutation(({ ctx: { office }, input }) => {
    const { job, wakeUp } = getApproval(office, input.approval)
    countRepeat(office, input.id, `${job} ${wakeUp}`, 'owner')
  }),
})
