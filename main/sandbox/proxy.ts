import { createServer, request as send, type IncomingMessage, type Server } from 'node:http'
import { connect, type LookupFunction } from 'node:net'
import { pipeline, type Duplex } from 'node:stream'
import type { Confinement } from '../office/shell/sandbox.ts'
import { isPrivateLiteral, publicLookup } from '../office/web/private.ts'

/** Where the relay to the proxy listens inside a Linux sandbox or a container. The sandbox library fixes it. */
export const RELAY = '127.0.0.1:3128'

/** Without the proxy, loopback is the sandbox's own, where a test suite may start its servers. */
export function directHosts({ reachesLoopback }: Confinement): string {
  return reachesLoopback ? '' : 'localhost,127.0.0.1,::1'
}

interface Way {
  host: string
  port: number
  lookup?: LookupFunction
}

export interface ProxyOptions extends Pick<Confinement, 'door' | 'reach'> {
  /** The host and port by which the program knows the agent door. */
  doorInside: string | undefined
  /** Needed where other programs can reach the proxy too. */
  password?: string | undefined
}

/** A sandbox's only way to the network. Each has its own, so that each role has its own sites. */
export function createProxy(options: ProxyOptions): { server: Server; close(): void } {
  const { door, doorInside, password } = options

  const wayTo = (site: URL | null, { headers }: IncomingMessage): Way | undefined => {
    const login = Buffer.from(headers['proxy-authorization']?.split(' ')[1] ?? '', 'base64').toString()
    if (!site || (password && !login.endsWith(`:${password}`))) return undefined
    if (door && site.host === doorInside) return { host: '127.0.0.1', port: Number(new URL(door).port) }
    const way = {
      host: site.hostname.replace(/^\[|]$/g, ''),
      port: Number(site.port || (site.protocol === 'https:' ? 443 : 80)),
    }
    const reach = options.reach(site)
    if (reach === 'any') return way
    return reach === 'public' && !isPrivateLiteral(site) ? { ...way, lookup: publicLookup } : undefined
  }

  // A model may think, and a tool call may last, for longer than the default allows.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    // A request with a bare path was sent to the proxy's own port, which doubles as the agent door.
    const site = URL.parse(request.url ?? '', `http://${doorInside ?? 'nowhere.invalid'}`)
    const way = wayTo(site, request)
    if (!site || !way) {
      const refusal = `The sandbox does not reach ${site?.host}. To allow it, add fetch(${site?.host}) to the role's personnel file.\n`
      return void response.writeHead(403, { 'content-type': 'text/plain' }).end(refusal)
    }
    const { 'proxy-authorization': _login, 'proxy-connection': _kept, ...headers } = request.headers
    const target = { ...way, method: request.method, path: site.pathname + site.search, agent: false }
    const upstream = send({ ...target, headers: { ...headers, host: site.host } }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders()
      pipeline(answer, response, () => {})
    })
    upstream.on('error', () => (response.headersSent ? response.destroy() : response.writeHead(502).end()))
    response.on('close', () => upstream.destroy())
    request.pipe(upstream)
  })

  server.on('connect', (request, client: Duplex, head: Buffer) => {
    client.on('error', () => {})
    const way = wayTo(URL.parse(`https://${request.url}`), request)
    if (!way) return void client.end('HTTP/1.1 403 Not among the sites of this role\r\n\r\n')
    const upstream = connect(way, () => {
      client.write('HTTP/1.1 200 Connected\r\n\r\n')
      upstream.write(head)
      pipeline(client, upstream, client, () => {})
    })
    upstream.on('error', () => client.destroy())
    client.on('close', () => upstream.destroy())
  })

  const clients = new Set<Duplex>()
  server.on('connection', (client) => clients.add(client.on('close', () => clients.delete(client))))
  return {
    server,
    close() {
      server.close()
      for (const client of clients) client.destroy()
    },
  }
}
