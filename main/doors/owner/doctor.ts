import { examinations, examine } from '../../doctor/doctor.ts'
import { findOllama } from '../../doctor/ollama.ts'
import { byId, procedure, router } from './trpc.ts'

export const doctor = router({
  list: procedure.query(({ ctx }) => examinations(ctx.office).map(({ id, area, title }) => ({ id, area, title }))),
  /** One at a time, so that a slow server does not hold up the others. */
  examine: procedure.input(byId).query(({ ctx, input }) => examine(ctx.office, input.id)),
  ollama: procedure.query(({ ctx }) => findOllama(ctx.office.env)),
})
