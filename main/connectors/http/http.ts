import { z } from 'zod'
import { defineAction, hashOf, NotSent } from '../../office/approvals/action.ts'
import { fieldsOf } from '../../office/approvals/preview.ts'
import { defineConnector, type Access } from '../../office/connections/connector.ts'
import { connectionName, defineReader } from '../../office/connections/grants.ts'
import { pageOf } from '../../office/files/text.ts'
import { messageOf, Refusal } from '../../office/refusal.ts'
import { shorten } from '../../office/wording.ts'
import { amountOf } from '../amount.ts'
import { withinSize } from '../size.ts'
import { addressUnder, plainPath, settingsSchema, type Settings } from './settings.ts'

const path = z.string().max(4096)

const verbs = { GET: 'Read', POST: 'Send to', PUT: 'Replace', PATCH: 'Change', DELETE: 'Delete' }

const send = defineAction({
  kind: 'http.request',
  schema: z.strictObject({
    kind: z.literal('http.request'),
    connection: connectionName,
    method: z.preprocess(
      (given) => (typeof given === 'string' ? given.toUpperCase() : given),
      z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']),
    ),
    path,
    body: withinSize(z.unknown()).optional(),
  }),
  targetFields: ['path'],
  subjects: ({ method, path: given }) => [method, plainPath(given), `${method} ${plainPath(given)}`],
  target: ({ action }, { settings: { url, encoding, amounts } }: Access<Settings>) => ({
    url: addressUnder(url, action.path).href,
    encoding,
    amounts,
  }),
  title({ action, target }) {
    const amount = amountOf(action.body, target.amounts)
    return `${verbs[action.method]} ${shorten(action.path, 80)} at ${action.connection}${amount ? `: ${amount}` : ''}`
  },
  preview: ({ action: { method, body }, target }) => ({
    kind: 'fields',
    heading: `${method} ${target.url}`,
    amount: amountOf(body, target.amounts),
    fields: fieldsOf(
      body === undefined ? {} : body && typeof body === 'object' && !Array.isArray(body) ? body : { body },
    ),
  }),
  destinations: ({ action, target }) => (action.method === 'GET' ? [] : [target.url]),
  covers: ({ action, target }) => [action.path, target.url, action.connection],
  async send(frozen, sending) {
    const { method, body } = frozen.action
    const url = new URL(frozen.target.url)
    // The same for every try of these bytes, so that the service too can tell a second copy.
    const idempotencyKey = `${sending.approval}-${hashOf(frozen).slice(0, 12)}`
    const { request } = await import('./request.ts')
    const { status, text } = await request(sending, { method, url, body, idempotencyKey }).catch((error: unknown) => {
      throw method === 'GET' ? new NotSent(messageOf(error)) : error
    })
    const answer = sending.office.secrets.redact(text)
    const said = `${url.host} answered ${status}${answer.trim() && `: ${shorten(answer.trim(), 300)}`}`
    if (status >= 200 && status < 300)
      return { text: said, detail: { status, idempotencyKey }, result: { status, ...pageOf(answer) } }
    // After a server's own fault, a conflict or a redirect, the work may have been done all the same.
    const refused = method === 'GET' || (status >= 400 && status < 500 && status !== 409)
    throw refused ? new NotSent(said) : new Error(said)
  },
})

const get = defineReader({
  kind: 'http',
  closed: ({ reads }: Settings) =>
    reads === 'free' ? undefined : 'The owner has not made its GETs free. Propose an http.request instead.',
  name: 'http_get',
  description: 'Read from an HTTP connection.',
  input: z.strictObject({ connection: connectionName, path, offset: z.int().nonnegative().optional() }),
  step: (input) => `Read ${shorten(input.path, 100)} from ${input.connection}`,
  async read(input, access) {
    const url = addressUnder(access.settings.url, input.path)
    // Some servers take another method from the query, which would make a read an action.
    if ([...url.searchParams.keys()].some((name) => /^[\W_]*(?:x-)?(?:http-?)?method(?:-override)?$/i.test(name)))
      throw new Refusal('A read may not name a method. Propose an http.request instead.')
    const { status, text } = await (await import('./request.ts')).request(access, { method: 'GET', url })
    return { status, ...pageOf(access.office.secrets.redact(text), input.offset) }
  },
})

export const http = defineConnector<Settings>({
  kind: 'http',
  title: 'HTTP API',
  settings: settingsSchema,
  presets: [
    {
      id: 'stripe-api',
      title: 'Stripe API',
      settings: { url: 'https://api.stripe.com/v1', encoding: 'form', amounts: 'cents' },
      help: 'In the Stripe Dashboard, under “API keys”, make a restricted key with only the rights that your roles need.',
      link: 'https://dashboard.stripe.com/apikeys',
    },
  ],
  secret: { title: 'key or token', needed: ({ header, user }) => Boolean(header ?? user) },
  server: ({ url }) => new URL(url).origin,
  describe: ({ url, reads }) => `${url}${reads === 'free' ? ', GETs are free' : ''}`,
  async test(access) {
    const url = new URL(access.settings.url)
    const { status } = await (await import('./request.ts')).request(access, { method: 'GET', url })
    if (status === 401 || status >= 500)
      throw new Error(`${url.host} answered ${status}${status === 401 ? ', so it refused the key' : ''}.`)
  },
  actions: [send],
  tools: [get],
})
