import { TRPCError } from '@trpc/server'
import { applyWSSHandler } from '@trpc/server/adapters/ws'
import { hash, randomBytes, timingSafeEqual } from 'node:crypto'
import { type IncomingMessage } from 'node:http'
import { WebSocketServer } from 'ws'
import type { Office } from '../../office/office.ts'
import { codeOf, Refusal } from '../../office/refusal.ts'
import { keep, recall } from '../../office/settings/settings.ts'
import { listen, quietServer, sendJson, shut } from '../http.ts'
import { servePages } from '../pages.ts'
import { bearerOf, refusalLog } from '../refusals.ts'
import { ownerRouter } from './router.ts'
import type { Context } from './trpc.ts'

const LARGEST_MESSAGE = 32 << 20

export interface OwnerDoor {
  port: number
  token: string
  /** Ends every connection, and goes on listening. */
  hangUp(): void
  close(): void
}

/** Serves the screens, and the owner's API on one WebSocket. Port and token outlast a restart, so that an open page heals. */
export async function openOwnerDoor(
  office: Office,
  context: () => Promise<Context>,
  screens: string,
  requiredPort?: number,
): Promise<OwnerDoor> {
  const before = recall<{ port: number; token: string }>(office, 'owner door')
  const token = before?.token ?? randomBytes(24).toString('base64url')
  const pages = servePages(screens)
  let refusals = { office, log: refusalLog(office, 'owner door') }
  const logRefusal = (why: string, given?: string): void =>
    void context().then(({ office: now }) => {
      if (now !== refusals.office) refusals = { office: now, log: refusalLog(now, 'owner door') }
      return refusals.log(why, given)
    })

  /** Another site can point its name at this machine, or open a socket to it from the owner's browser. */
  const strangeness = ({ headers }: IncomingMessage): string | undefined => {
    if (![`127.0.0.1:${port}`, `localhost:${port}`].includes(headers.host ?? ''))
      return `a request for the host ${headers.host}`
    return headers.origin && headers.origin !== `http://${headers.host}`
      ? `a request from the page ${headers.origin}`
      : undefined
  }

  const server = quietServer((request, response) => {
    const path = request.url?.split('?', 1)[0] ?? ''
    const forPage = (request.method === 'GET' || request.method === 'HEAD') && !path.startsWith('/trpc')
    const why =
      strangeness(request) ??
      (forPage ? undefined : `${request.method} ${path}, which only the owner's screens and command may use`)
    if (why) {
      logRefusal(why, bearerOf(request.headers.authorization))
      return sendJson(response, 403, { error: `Refused: ${why}.` })
    }
    pages(request, response)
  })

  const sockets = new WebSocketServer({
    server,
    path: '/trpc',
    maxPayload: LARGEST_MESSAGE,
    verifyClient: ({ req }, admit) => {
      const why = strangeness(req)
      if (why) logRefusal(why)
      admit(!why, 403)
    },
  })
  // ws repeats the HTTP server's errors, which `listen` deals with.
  sockets.on('error', () => {})
  applyWSSHandler({
    wss: sockets,
    router: ownerRouter,
    createContext({ req, info }) {
      const given = info.connectionParams?.token ?? bearerOf(req.headers.authorization) ?? ''
      if (timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', token, 'buffer'))) return { context }
      logRefusal("a connection without the owner's token", given)
      throw new TRPCError({
        code: 'UNAUTHORIZED',
        message: 'This page is not signed in. Open the address that Countersign printed.',
      })
    },
    onError({ error: { code, cause } }) {
      if (code === 'INTERNAL_SERVER_ERROR' && !(cause instanceof Refusal) && !codeOf(cause)) console.error(cause)
    },
  })

  const port = await listen(server, { required: requiredPort, preferred: before?.port })
  if (port !== before?.port) keep(office, 'owner door', { port, token })
  return {
    port,
    token,
    hangUp() {
      for (const socket of sockets.clients) socket.close()
    },
    close() {
      for (const socket of sockets.clients) socket.terminate()
      shut(server)
    },
  }
}
