import type { IncomingMessage, ServerResponse } from 'node:http'
import { z } from 'zod'
import manifest from '../../../package.json' with { type: 'json' }
import { getJob } from '../../office/jobs/jobs.ts'
import type { Office } from '../../office/office.ts'
import { roleNamed } from '../../office/roles/roles.ts'
import type { Run } from '../../office/runs/run.ts'
import { callTool } from '../../office/tools/call.ts'
import { definitionsFor, type ToolDefinition } from '../../office/tools/definitions.ts'
import { sendJson } from '../http.ts'

type ToolResult = {
  content: { type: 'text'; text: string }[]
  structuredContent?: Record<string, unknown>
  isError?: true
}

/** A request that needs no negotiation: it carries no `_meta` envelope of a later protocol revision. */
const bareRequest = z.object({
  id: z.union([z.string(), z.number()]),
  method: z.enum(['tools/call', 'tools/list']),
  params: z.strictObject({ name: z.string().default(''), arguments: z.unknown().optional() }).prefault({}),
})

function listTools(office: Office, run: Run): { tools: ToolDefinition[] } {
  const tools = definitionsFor({ office, role: roleNamed(office, run.role), job: getJob(office, run.job) })
  // Else Claude Code puts a long result in a file, which it has no tool to read.
  return { tools: tools.map((tool) => ({ ...tool, _meta: { 'anthropic/maxResultSizeChars': 500_000 } })) }
}

async function useTool(office: Office, run: Run, params: { name: string; arguments?: unknown }): Promise<ToolResult> {
  const outcome = await callTool(office, run, params.name, params.arguments)
  return outcome.ok
    ? { content: [{ type: 'text', text: JSON.stringify(outcome.result) }], structuredContent: { ...outcome.result } }
    : { content: [{ type: 'text', text: outcome.error }], isError: true }
}

/** Stateless MCP. A bare call, as `curl` and our own runtimes make it, gets plain JSON without the cost of loading the SDK. */
export async function answerMcp(
  office: Office,
  run: Run,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  const bare = bareRequest.safeParse(body).data
  if (bare) {
    const result = bare.method === 'tools/list' ? listTools(office, run) : await useTool(office, run, bare.params)
    return sendJson(response, 200, { jsonrpc: '2.0', id: bare.id, result })
  }
  const [{ createMcpHandler, Server }, { toNodeHandler }] = await Promise.all([
    import('@modelcontextprotocol/server'),
    import('@modelcontextprotocol/node'),
  ])
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'countersign', version: manifest.version }, { capabilities: { tools: {} } })
    server.setRequestHandler('tools/list', () => listTools(office, run))
    server.setRequestHandler('tools/call', ({ params }) => useTool(office, run, params))
    return server
  })
  await toNodeHandler(handler)(request, response, body)
}
