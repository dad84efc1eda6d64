import { z } from 'zod'
import { ownAddresses } from '../../office/links/invitations.ts'
import { listPhones } from '../../office/phones/phones.ts'
import { byId, procedure, router } from './trpc.ts'

export const phones = router({
  list: procedure.query(async ({ ctx: { office, host } }) => {
    const paired = listPhones(office)
    const trouble = paired.length > 0 ? (await host.phoneDoor()).trouble() : undefined
    return { paired, trouble, addresses: ownAddresses() }
  }),
  /** Opens the phone door at one of this machine's addresses. What it returns works once, for ten minutes. */
  pair: procedure
    .input(
      z.object({
        name: z.string().trim().min(1).max(60),
        address: z.ipv4().refine((address) => address !== '0.0.0.0', 'must be one address of this computer'),
      }),
    )
    .mutation(async ({ ctx, input }) => (await ctx.host.phoneDoor()).pair(input.name, input.address)),
  cancel: procedure.mutation(async ({ ctx }) => (await ctx.host.phoneDoor()).cancel()),
  revoke: procedure.input(byId).mutation(async ({ ctx, input }) => (await ctx.host.phoneDoor()).revoke(input.id)),
})
