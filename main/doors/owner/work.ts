import { z } from 'zod'
import { resetBreaker, trippedBreakers } from '../../office/breakers/breakers.ts'
import { listChains, liveSubagents, openChains, timelineOf } from '../../office/jobs/work.ts'
import { titleOf } from '../../office/roles/roles.ts'
import { fire, lastFiring } from '../../office/triggers/fire.ts'
import {
  getTrigger,
  listTriggers,
  nextAtOf,
  removeTrigger,
  saveTrigger,
  triggerSchema,
  triggerTitle,
  webhookSecret,
} from '../../office/triggers/triggers.ts'
import { byId, id, page, procedure, router } from './trpc.ts'

export const work = router({
  chains: procedure.input(page).query(({ ctx, input }) => listChains(ctx.office, input)),
  open: procedure.query(({ ctx }) => openChains(ctx.office)),
  /** The whole chain that a job belongs to. */
  timeline: procedure.input(byId).query(({ ctx, input }) => timelineOf(ctx.office, input.id)),
  subagents: procedure.query(({ ctx }) => liveSubagents(ctx.office)),
})

export const breakers = router({
  list: procedure.query(({ ctx }) => trippedBreakers(ctx.office).map(({ id, tripped }) => ({ id, text: tripped }))),
  reset: procedure.input(byId).mutation(({ ctx, input }) => resetBreaker(ctx.office, input.id)),
})

export const triggers = router({
  list: procedure.query(async ({ ctx: { office, host } }) => {
    const door = await host.webhookAddress()
    return listTriggers(office).map((trigger) => ({
      ...trigger,
      title: triggerTitle(trigger),
      roleTitle: titleOf(office, trigger.spec.role),
      last: lastFiring(office, trigger.id),
      url: trigger.spec.when.kind === 'webhook' && door ? `${door}/${trigger.id}` : undefined,
    }))
  }),
  /** When a schedule would first come round. It is refused if it cannot be understood. */
  firstTime: procedure.input(triggerSchema.pick({ when: true })).query(({ input }) => nextAtOf(input)),
  /** Returns the trigger's id. */
  save: procedure
    .input(z.object({ id: id.optional(), spec: triggerSchema }))
    .mutation(({ ctx, input }) => saveTrigger(ctx.office, input.spec, input.id)),
  secret: procedure.input(byId).mutation(({ ctx, input }) => webhookSecret(ctx.office, input.id)),
  runNow: procedure
    .input(byId)
    .mutation(({ ctx: { office }, input }) => ({ job: fire(office, getTrigger(office, input.id)) })),
  remove: procedure.input(byId).mutation(({ ctx, input }) => removeTrigger(ctx.office, input.id)),
})
