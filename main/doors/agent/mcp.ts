import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Picture } from '../../office/documents/tasks.ts'
import { getJob } from '../../office/jobs/jobs.ts'
import type { Office } from '../../office/office.ts'
import { roleNamed } from '../../office/roles/roles.ts'
import type { Run } from '../../office/runs/run.ts'
import { callTool } from '../../office/tools/call.ts'
import { definitionsFor, type ToolDefinition } from '../../office/tools/definitions.ts'
import { serveMcp, type ToolResult } from '../mcp.ts'

function listTools(office: Office, run: Run): { tools: ToolDefinition[] } {
  const tools = definitionsFor({ office, role: roleNamed(office, run.role), job: getJob(office, run.job) })
  // Else Claude Code puts a long result in a file, which it has no tool to read.
  return { tools: tools.map((tool) => ({ ...tool, _meta: { 'anthropic/maxResultSizeChars': 500_000 } })) }
}

async function useTool(office: Office, run: Run, params: { name: string; arguments?: unknown }): Promise<ToolResult> {
  const outcome = await callTool(office, run, params.name, params.arguments)
  if (!outcome.ok) return { content: [{ type: 'text', text: outcome.error }], isError: true }
  const { images, ...result } = outcome.result as { images?: Picture[] }
  const text = { type: 'text', text: JSON.stringify(result) } as const
  // A client that finds structured content may show its model nothing else.
  return images
    ? { content: [text, ...images.map((image) => ({ type: 'image' as const, ...image }))] }
    : { content: [text], structuredContent: result }
}

export function answerMcp(
  office: Office,
  run: Run,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  return serveMcp(
    { list: () => listTools(office, run), use: (params) => useTool(office, run, params) },
    request,
    response,
    body,
  )
}
