import { createReadStream, existsSync } from 'node:fs'
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import { z } from 'zod'
import { acknowledge } from '../../office/links/delivery.ts'
import { envelopeSchema, refuseOtherProtocol, speaksSchema } from '../../office/links/envelopes.ts'
import { digest, helloSchema, invitationFor, welcome } from '../../office/links/invitations.ts'
import type { Link } from '../../office/links/links.ts'
import { dueParcels } from '../../office/links/outbox.ts'
import type { Office } from '../../office/office.ts'
import { zipOf } from '../../office/parcels/held.ts'
import { parseOrRefuse, Refusal } from '../../office/refusal.ts'
import { HttpError, readJson, sendJson } from '../http.ts'
import { serveMcp, type ToolResult } from '../mcp.ts'
import { bearerOf, refusalLog } from '../refusals.ts'
import { callSchema, ENVELOPE_HEADER, LARGEST_CALL } from './exchange.ts'
import { REVOKED, type Line } from './line.ts'

interface OneTool<Input> {
  name: string
  description: string
  input: z.ZodType<Input>
  mostBytes: number
  run(input: Input): object | Promise<object>
}

/** An invitation's secret opens one tool, `join`. A link's token opens `exchange`, and the parcels. */
export function linkDoor(office: Office, lineOf: (link: string) => Line | undefined): RequestListener {
  const logRefusal = refusalLog(office, 'link door')

  async function offer<Input>(tool: OneTool<Input>, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method !== 'POST' || request.url !== '/mcp') throw new HttpError(405, 'MCP is at POST /mcp.')
    const { name, description } = tool
    const use = async (params: { name: string; arguments?: unknown }): Promise<ToolResult> => {
      try {
        if (params.name !== name) throw new Refusal(`There is no tool "${params.name}" here. There is: ${name}.`)
        const result = await tool.run(parseOrRefuse(tool.input, params.arguments, 'The call'))
        return { content: [], structuredContent: { ...result } }
      } catch (error) {
        if (!(error instanceof Refusal)) throw error
        // A later protocol may fail to parse, and that is not what its owner needs to hear.
        const speaks = z.object({ speaks: speaksSchema }).safeParse(params.arguments).data?.speaks
        let text = error.message
        try {
          if (speaks) refuseOtherProtocol(speaks)
        } catch (mismatch) {
          text = (mismatch as Refusal).message
        }
        logRefusal(text)
        return { content: [{ type: 'text', text }], isError: true }
      }
    }
    const list = () => {
      const inputSchema = { ...z.toJSONSchema(tool.input, { io: 'input' }), type: 'object' as const }
      return { tools: [{ name, description, inputSchema, annotations: { readOnlyHint: false } }] }
    }
    await serveMcp({ list, use }, request, response, await readJson(request, tool.mostBytes))
  }

  async function parcels(link: Link, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === 'PUT') {
      const envelope = envelopeSchema.parse(JSON.parse(String(request.headers[ENVELOPE_HEADER])))
      const { receiveParcel } = await import('../../office/parcels/incoming.ts')
      return sendJson(response, 200, await receiveParcel(office, link.id, envelope, async () => request))
    }
    const key = dueParcels(office, link.id).find((one) => request.url === `/parcels/${one.key}`)?.key
    if (key && existsSync(zipOf(office, key)))
      return pipeline(createReadStream(zipOf(office, key), { highWaterMark: 1 << 20 }), response)
    if (key) acknowledge(office, link.id, [{ key, refused: 'Its packed copy is gone.' }])
    throw new HttpError(404, 'There is no such parcel.')
  }

  async function admit(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const token = bearerOf(request.headers.authorization) ?? ''
    const link = office.store.get<Link>('SELECT id, endedAt FROM links WHERE tokenHash = ?', digest(token))
    if (link?.endedAt) throw new HttpError(REVOKED, 'The link has been revoked.')
    const line = link && lineOf(link.id)
    if (link && line) {
      if (request.url?.startsWith('/parcels')) return parcels(link, request, response)
      const hungUp = new AbortController()
      response.once('close', () => response.writableFinished || hungUp.abort())
      const from = (request.socket.remoteAddress ?? '').replace(/^::ffff:/, '')
      const description = 'Hand over letters, and fetch those that are waiting.'
      const run = (call: z.infer<typeof callSchema>) => line.answer(call, from, hungUp.signal)
      return offer(
        { name: 'exchange', description, input: callSchema, mostBytes: LARGEST_CALL, run },
        request,
        response,
      )
    }
    if (!invitationFor(office, token)) {
      logRefusal('a caller with no invitation and no link')
      throw new HttpError(401, 'The other office does not know this invitation or link. Ask for a new invitation.')
    }
    const run = (hello: z.infer<typeof helloSchema>): object => {
      refuseOtherProtocol(hello.speaks)
      // Read again: another caller may have used it while this one's body was arriving.
      return welcome(office, invitationFor(office, token)!, hello)
    }
    const description = 'Accept the invitation.'
    return offer({ name: 'join', description, input: helloSchema, mostBytes: 1 << 20, run }, request, response)
  }

  return (request, response) =>
    void admit(request, response).catch((error: unknown) => {
      if (response.headersSent || request.socket.destroyed) return response.destroy()
      if (!(error instanceof HttpError) && !office.closing.aborted) console.error(error)
      response.setHeader('connection', 'close')
      if (error instanceof HttpError) return sendJson(response, error.status, { error: error.message })
      return sendJson(response, 500, { error: 'The other office could not handle that.' })
    })
}
