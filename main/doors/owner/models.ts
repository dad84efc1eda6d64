import { z } from 'zod'
import { allowSite, siteOnOffer } from '../../office/web/allowSite.ts'
import { localModel, localModelSchema, modelKeySource, setLocalModel } from '../../office/settings/model.ts'
import { byId, procedure, router } from './trpc.ts'

export const models = router({
  /** Where each key comes from, and the local model. No key is ever shown. */
  get: procedure.query(({ ctx: { office } }) => ({
    keys: {
      anthropic: modelKeySource(office),
      openai: modelKeySource(office, 'openai'),
      local: modelKeySource(office, 'local'),
    },
    local: localModel(office) ?? null,
  })),
  /** Whether each runtime that needs something of the owner's could run now. */
  runtimes: procedure.query(({ ctx: { office } }) =>
    office.runtimes.flatMap((runtime) =>
      runtime.status ? { name: runtime.name, title: runtime.title, ...runtime.status(office) } : [],
    ),
  ),
  sandbox: procedure.query(async ({ ctx }) => ({ problem: (await ctx.office.sandbox.problem()) ?? null })),
  /** Null removes it. */
  setLocal: procedure
    .input(z.object({ local: localModelSchema.nullable() }))
    .mutation(({ ctx, input }) => setLocalModel(ctx.office, input.local ?? undefined)),
})

/** Both take the id of an approval to fetch an address. */
export const sites = router({
  onOffer: procedure.input(byId).query(({ ctx, input }) => siteOnOffer(ctx.office, input.id) ?? null),
  allow: procedure.input(byId).mutation(({ ctx, input }) => allowSite(ctx.office, input.id)),
})
