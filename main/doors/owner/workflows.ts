import { z } from 'zod'
import { listWorkflows, startWorkflow } from '../../office/workflows/workflows.ts'
import { resource } from '../../places.ts'
import { id, procedure, router } from './trpc.ts'

export const workflows = router({
  list: procedure.query(() =>
    listWorkflows(resource('workflows')).map(({ name, title, about, asks }) => ({ name, title, about, asks })),
  ),
  start: procedure
    .input(z.object({ name: id, answers: z.record(id, z.string().max(20_000)), runtime: id.optional() }))
    .mutation(({ ctx, input }) => startWorkflow(ctx.office, resource('workflows'), input)),
})
