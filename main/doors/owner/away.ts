import { z } from 'zod'
import { awayView, comeBack, goAway } from '../../office/away/away.ts'
import { id, procedure, router } from './trpc.ts'

export const away = router({
  get: procedure.query(({ ctx }) => awayView(ctx.office)),
  go: procedure
    .input(z.object({ triggers: z.array(id).max(1000) }))
    .mutation(({ ctx, input }) => goAway(ctx.office, input.triggers)),
  back: procedure.mutation(({ ctx }) => comeBack(ctx.office)),
})
