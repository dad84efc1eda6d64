import { randomBytes } from 'node:crypto'
import { createServer } from 'node:http'
import { isDeepStrictEqual } from 'node:util'
import { listen, shut } from '../doors/http.ts'
import { getConnection } from '../office/connections/connections.ts'
import type { Access } from '../office/connections/connector.ts'
import { log } from '../office/log/log.ts'
import { messageOf } from '../office/refusal.ts'

const PATIENCE_MS = 600_000

/** The sign-ins that wait for a browser. A new one ends the one before, which may hold the port. */
const waiting = new WeakMap<object, () => void>()

/** Listens on loopback for the owner's browser to come back from a sign-in page, and hands `redeem` its code. */
export async function awaitBrowser(
  { office, name, settings }: Access,
  redeem: (code: string, query: URLSearchParams) => Promise<unknown>,
  required?: number,
): Promise<{ state: string; redirectUrl: string; end: () => void }> {
  const state = randomBytes(24).toString('base64url')
  const server = createServer()
  waiting.get(office)?.()
  const port = await listen(server, required ? { required } : {})
  const timer = setTimeout(() => end(), PATIENCE_MS)
  const end = (): void => {
    clearTimeout(timer)
    office.closing.removeEventListener('abort', end)
    shut(server)
  }
  waiting.set(office, end)
  office.closing.addEventListener('abort', end)

  const finish = async (query: URLSearchParams): Promise<string> => {
    const code = query.get('code')
    if (!code) throw new Error(query.get('error_description') ?? query.get('error') ?? 'it gave no code')
    if (!isDeepStrictEqual(getConnection(office, name).settings, settings))
      throw new Error('the connection was changed in the meantime')
    await redeem(code, query)
    log(office, { actor: 'owner', kind: 'connection', text: `Signed in to ${name}` })
    return `You are signed in to ${name}. You can close this page.`
  }
  server.on('request', (request, response) => {
    const query = URL.parse(request.url ?? '', 'http://127.0.0.1')?.searchParams
    if (query?.get('state') !== state) return void response.writeHead(404).end()
    response.setHeaders(
      new Headers({ 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' }),
    )
    void finish(query)
      .catch((error: unknown) => `The sign-in to ${name} failed: ${messageOf(error)}`)
      .then((text) => response.end(text, end))
  })
  return { state, redirectUrl: `http://127.0.0.1:${port}/callback`, end }
}
