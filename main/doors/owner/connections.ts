import { z } from 'zod'
import {
  listConnections,
  removeConnection,
  saveConnection,
  secretNeeded,
  testConnection,
} from '../../office/connections/connections.ts'
import type { Connector } from '../../office/connections/connector.ts'
import { id, procedure, router } from './trpc.ts'

const wanted = z.object({ kind: id, settings: z.record(id, z.string().max(4000)) })
const byName = z.object({ name: id })

function fieldsOf(connector: Connector): { name: string; title: string; hint: string; required: boolean }[] {
  const { properties = {}, required = [] } = z.toJSONSchema(connector.settings, { io: 'input' })
  return Object.entries(properties).map(([name, field]) => {
    const { title = name, description = '' } = typeof field === 'object' ? field : {}
    return { name, title, hint: description, required: required.includes(name) }
  })
}

export const connections = router({
  /** The kinds that can be added, with the fields of their forms. */
  kinds: procedure.query(({ ctx }) =>
    ctx.office.connectors.map((connector) => ({
      kind: connector.kind,
      title: connector.title,
      fields: fieldsOf(connector),
      takesSecret: connector.secret !== undefined,
    })),
  ),
  list: procedure.query(({ ctx }) =>
    listConnections(ctx.office).map(({ id: name, kind, settings }) => ({
      name,
      kind,
      settings: settings as Record<string, string>,
    })),
  ),
  /** What the secret is called, if these settings need one. */
  secretNeeded: procedure.input(wanted).query(({ ctx, input }) => secretNeeded(ctx.office, input) ?? null),
  save: procedure
    .input(wanted.extend({ name: id, secret: z.string().max(20_000).optional() }))
    .mutation(({ ctx, input }) => saveConnection(ctx.office, input)),
  /** Fails with the cause if it does not work. */
  test: procedure.input(byName).mutation(({ ctx, input }) => testConnection(ctx.office, input.name)),
  remove: procedure.input(byName).mutation(({ ctx, input }) => removeConnection(ctx.office, input.name)),
})
