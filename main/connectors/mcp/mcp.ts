import { z } from 'zod'
import { defineAction, type Aiming } from '../../office/approvals/action.ts'
import { fieldsOf } from '../../office/approvals/preview.ts'
import { defineConnector, type Access, type RemoteTool } from '../../office/connections/connector.ts'
import { connectionName, defineReader } from '../../office/connections/grants.ts'
import { pageOf } from '../../office/files/text.ts'
import { Refusal } from '../../office/refusal.ts'
import { headline, listSome, shorten } from '../../office/wording.ts'
import { amountOf } from '../amount.ts'
import { withinSize } from '../size.ts'
import { presets, readOnlyTools, settingsSchema, type Settings } from './settings.ts'

const toolName = z.string().min(1).max(200)
const input = withinSize(z.record(z.string(), z.unknown())).default({})

const serverOf = ({ url, command }: Settings): string => url ?? command ?? ''

async function remoteTools(access: Access<Settings>): Promise<RemoteTool[]> {
  return (await import('./calls.ts')).listTools(access)
}

async function toolNamed(access: Access<Settings>, name: string): Promise<RemoteTool> {
  const tools = await remoteTools(access)
  const found = tools.find((tool) => tool.name === name)
  if (found) return found
  throw new Refusal(
    `${access.name} has no tool "${name}". It has: ${listSome(
      tools.map((tool) => tool.name),
      100,
    )}.`,
  )
}

const call = defineAction({
  kind: 'mcp.call',
  schema: z.strictObject({ kind: z.literal('mcp.call'), connection: connectionName, tool: toolName, arguments: input }),
  targetFields: ['tool'],
  subjects: ({ tool }) => [tool],
  async target({ action }, aiming: Aiming<Settings, { server: string; amounts: Settings['amounts'] }>) {
    if (!aiming.seen) await toolNamed(aiming, action.tool)
    return { server: serverOf(aiming.settings), amounts: aiming.settings.amounts }
  },
  title({ action, target }) {
    const amount = amountOf(action.arguments, target.amounts)
    return `Use ${action.tool} at ${action.connection}${amount ? `: ${amount}` : ''}`
  },
  preview: ({ action, target }) => ({
    kind: 'fields',
    heading: `${action.tool} at ${action.connection}`,
    amount: amountOf(action.arguments, target.amounts),
    fields: fieldsOf(action.arguments),
  }),
  destinations: ({ action }) => [`${action.tool} at ${action.connection}`],
  covers: ({ action }) => [action.tool, action.connection],
  async send({ action }, sending) {
    const text = await (await import('./calls.ts')).callTool(sending, action.tool, action.arguments)
    return { text: `${action.connection} answered: ${shorten(text, 300)}`, result: pageOf(text) }
  },
})

const describeTools = defineReader({
  kind: 'mcp',
  name: 'mcp_tools',
  description: "List an MCP connection's tools, or give one's input schema.",
  input: z.strictObject({ connection: connectionName, tool: toolName.optional() }),
  step: ({ connection }) => `Looked at the tools of ${connection}`,
  async read({ tool }, access: Access<Settings>) {
    const through = (name: string): string => (readOnlyTools(access.settings).includes(name) ? 'mcp_read' : 'propose')
    if (!tool) {
      const tools = await remoteTools(access)
      return {
        tools: tools.map(({ name, description }) => ({ name, use: through(name), about: headline(description) })),
      }
    }
    const { name, description, inputSchema } = await toolNamed(access, tool)
    return { name, use: through(name), description, inputSchema }
  },
})

const read = defineReader({
  kind: 'mcp',
  closed: (settings: Settings) =>
    readOnlyTools(settings).length > 0
      ? undefined
      : 'The owner has marked none of its tools read-only. Propose an mcp.call.',
  name: 'mcp_read',
  description: 'Call a read-only tool of an MCP connection.',
  input: z.strictObject({
    connection: connectionName,
    tool: toolName,
    arguments: input,
    offset: z.int().nonnegative().optional(),
  }),
  step: ({ connection, tool }) => `Read from ${connection} with ${tool}`,
  async read({ tool, arguments: given, offset }, access) {
    if (!readOnlyTools(access.settings).includes(tool))
      throw new Refusal(`The owner has not marked ${tool} read-only, so it is an action. Propose an mcp.call.`)
    return pageOf(await (await import('./calls.ts')).callTool(access, tool, given), offset)
  },
})

export const mcp = defineConnector<Settings>({
  kind: 'mcp',
  title: 'MCP server',
  settings: settingsSchema,
  presets,
  secret: { title: 'token', needed: ({ variable }) => variable !== undefined },
  server: (settings) => (settings.url ? `${settings.url} ${settings.clientId ?? ''}` : (settings.variable ?? '')),
  test: remoteTools,
  signIn: {
    needed: ({ auth }) => auth === 'oauth',
    begin: async (access) => (await import('./oauth.ts')).beginSignIn(access),
  },
  remoteTools,
  actions: [call],
  tools: [describeTools, read],
})
