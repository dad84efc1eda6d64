import { once } from 'node:events'
import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http'
import { Agent, request } from 'node:https'
import type { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { connect } from 'node:tls'
import { z } from 'zod'
import type { Address } from '../../office/links/links.ts'
import { Refusal } from '../../office/refusal.ts'
import { HttpError, readJson } from '../http.ts'
import { fingerprintOf } from './certificate.ts'
import { LARGEST_CALL } from './exchange.ts'

const CONNECT_MS = 8000
const SILENCE_MS = 15_000

const replySchema = z.object({
  result: z.object({
    isError: z.boolean().optional(),
    content: z.array(z.object({ text: z.string() })),
    structuredContent: z.unknown().optional(),
  }),
})

interface Sending {
  signal?: AbortSignal | undefined
  /** How much longer than usual the other office may be silent. */
  patienceMs?: number
  headers?: OutgoingHttpHeaders
}

/** Calls one other office. Nothing is written to a connection until its certificate has the fingerprint. */
export class Client {
  /** This machine's address on the way there. */
  from = ''
  readonly #agent = new Agent({ keepAlive: true, maxFreeSockets: 3 })
  readonly #to: Address
  readonly #token: string

  constructor({ host, port }: Address, fingerprint: string, token: string) {
    this.#to = { host, port }
    this.#token = token
    this.#agent.createConnection = (_options, give) => {
      const socket = connect({ host, port, rejectUnauthorized: false, minVersion: 'TLSv1.3' })
      const timer = setTimeout(() => socket.destroy(new Error('no answer')), CONNECT_MS).unref()
      const failed = (error: Error): void => give?.(error, socket)
      socket.once('error', failed).once('secureConnect', () => {
        clearTimeout(timer)
        if (fingerprintOf(socket.getPeerCertificate().raw) !== fingerprint)
          return socket.destroy(
            new Refusal(`The machine at ${host}:${port} has another certificate than the invitation names.`),
          )
        this.from = socket.localAddress ?? ''
        return give?.(null, socket.off('error', failed).setNoDelay().setKeepAlive(true, 10_000))
      })
      return undefined
    }
  }

  async send(method: string, path: string, body: string | Readable, how: Sending): Promise<IncomingMessage> {
    const headers = { authorization: `Bearer ${this.#token}`, ...how.headers }
    const asking = request({ ...this.#to, method, path, headers, agent: this.#agent, signal: how.signal })
    asking.setTimeout(SILENCE_MS + (how.patienceMs ?? 0), () => asking.destroy(new Error('no answer')))
    const answered = once(asking, 'response') as Promise<[IncomingMessage]>
    // Past the answer's first line, its own stream tells of a failure.
    asking.on('error', () => {})
    if (typeof body === 'string') asking.end(body)
    else pipeline(body, asking).catch(() => {})
    const [response] = await answered
    if (response.statusCode === 200) return response
    const told = z.object({ error: z.string() }).safeParse(await readJson(response, 1 << 16)).data
    throw new HttpError(response.statusCode ?? 500, told?.error ?? `It answered ${response.statusCode}.`)
  }

  async callTool(name: string, input: object, how: Sending = {}): Promise<unknown> {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } })
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' }
    const response = await this.send('POST', '/mcp', body, { ...how, headers })
    const { result } = replySchema.parse(await readJson(response, LARGEST_CALL).finally(() => response.destroy()))
    if (result.isError) throw new Refusal(result.content[0]?.text.slice(0, 2000))
    return result.structuredContent
  }

  /** Drops the connections that are not in use: after a failure they are probably dead too. */
  freshen(): void {
    for (const socket of Object.values(this.#agent.freeSockets).flat()) socket?.destroy()
  }

  close(): void {
    this.#agent.destroy()
  }
}
