import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { listen, shut } from '../main/doors/http.ts'

export interface Request {
  at: number
  body: { system?: unknown; tools?: unknown; messages?: unknown }
}

/** Stands where the model would. It keeps each request with the time of its arrival, and refuses it, which ends the run. */
export async function refusingModel(): Promise<Disposable & { url: string; requests: Request[] }> {
  const requests: Request[] = []
  const server = createServer((request, response) => {
    const at = performance.now()
    if (request.method !== 'POST') return void response.writeHead(404).end()
    void json(request).then((body) => {
      requests.push({ at, body: body as Request['body'] })
      response.writeHead(400, { 'content-type': 'application/json' }).end('{"error":{"message":"Enough."}}')
    })
  })
  return { url: `http://127.0.0.1:${await listen(server)}`, requests, [Symbol.dispose]: () => shut(server) }
}
