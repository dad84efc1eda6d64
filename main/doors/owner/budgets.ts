import { z } from 'zod'
import { capsOf, capsSchema, changeCaps, dayBudgets } from '../../office/budgets/caps.ts'
import { spendToday } from '../../office/budgets/spend.ts'
import { spendReport } from '../../office/budgets/views.ts'
import { byId, procedure, router } from './trpc.ts'

export const budgets = router({
  today: procedure.query(({ ctx: { office } }) => ({ spent: spendToday(office), caps: capsOf(office) })),
  /** A role's budget for today, and what it has spent of it. */
  ofRole: procedure.input(byId).query(({ ctx, input }) => dayBudgets(ctx.office, input.id)[0]),
  report: procedure
    .input(z.object({ days: z.int().min(1).max(366).default(30) }))
    .query(({ ctx, input }) => spendReport(ctx.office, input.days)),
  change: procedure.input(capsSchema.partial()).mutation(({ ctx, input }) => changeCaps(ctx.office, input)),
})
