import { createParser } from 'eventsource-parser'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { EnvHttpProxyAgent, request as send } from 'undici'
import { z } from 'zod'
import type { Tokens } from '../../office/budgets/prices.ts'
import { reserve } from '../../office/budgets/reserve.ts'
import type { Office } from '../../office/office.ts'
import { codeOf, messageOf, parseOrRefuse } from '../../office/refusal.ts'
import { roleNamed } from '../../office/roles/roles.ts'
import type { Run } from '../../office/runs/run.ts'
import { runtimeOf } from '../../office/runs/runtime.ts'
import { modelAccess } from '../../office/settings/model.ts'
import { HttpError } from '../http.ts'

const requestSchema = z.looseObject({ model: z.string(), max_tokens: z.int().positive() })

const count = z.number().nullish()
const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
})
const carrierSchema = z.object({ usage: usageSchema.optional(), message: z.object({ usage: usageSchema }).optional() })

const PASSED_ON = ['anthropic-version', 'anthropic-beta']
const PASSED_BACK = ['content-type', 'retry-after', 'retry-after-ms', 'request-id', 'x-should-retry']

const dispatcher = new EnvHttpProxyAgent({
  noProxy: ['localhost', '127.0.0.1', process.env.NO_PROXY ?? process.env.no_proxy].join(),
})

/** Passes a run's request to the model with the owner's key, which the run never holds, and records what it used. */
export async function forwardToModel(
  office: Office,
  run: Run,
  request: IncomingMessage,
  response: ServerResponse,
  given: unknown,
): Promise<void> {
  const role = roleNamed(office, run.role)
  if (!runtimeOf(office, run).usesModel)
    throw new HttpError(403, `${role.title}'s runtime does not use the owner's model key.`)
  const { model, max_tokens: maxOutput } = parseOrRefuse(requestSchema, given, 'The model request')
  const body = JSON.stringify(given)
  const record = await reserve(office, run, { model, bytes: Buffer.byteLength(body), maxOutput })
  const used = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
  try {
    await relay(office, run, request, response, body, used)
  } finally {
    record(used)
  }
  response.end()
}

/** Fills in `used` as the answer passes, so that a stream that breaks off is still counted. */
async function relay(
  office: Office,
  run: Run,
  request: IncomingMessage,
  response: ServerResponse,
  body: string,
  used: Tokens,
): Promise<void> {
  const { baseUrl, key } = modelAccess(office)
  const hungUp = new AbortController()
  response.on('close', () => response.writableEnded || hungUp.abort())

  const upstream = await send(`${baseUrl}/v1/messages`, {
    method: 'POST',
    dispatcher,
    signal: AbortSignal.any([run.ended.signal, hungUp.signal]),
    headers: {
      ...pick(request.headers, PASSED_ON),
      'content-type': 'application/json',
      ...(key && { 'x-api-key': key }),
    },
    body,
  }).catch((error: unknown) => {
    throw new HttpError(502, `The model at ${baseUrl} cannot be reached (${codeOf(error) ?? messageOf(error)}).`)
  })
  response.writeHead(upstream.statusCode, pick(upstream.headers, PASSED_BACK))
  // An error may echo the key.
  if (upstream.statusCode >= 300) return void response.write(office.secrets.redact(await upstream.body.text()))

  const note = (json: string): void => {
    if (!json.includes('"usage"')) return
    const carrier = carrierSchema.safeParse(JSON.parse(json)).data
    const usage = carrier?.usage ?? carrier?.message?.usage
    // Each figure in a stream is a running total.
    used.input = usage?.input_tokens ?? used.input
    used.output = usage?.output_tokens ?? used.output
    used.cacheRead = usage?.cache_read_input_tokens ?? used.cacheRead
    used.cacheWrite = usage?.cache_creation_input_tokens ?? used.cacheWrite
  }
  if (!String(upstream.headers['content-type']).includes('event-stream')) {
    const text = await upstream.body.text()
    note(text)
    return void response.write(text)
  }
  const events = createParser({ onEvent: ({ data }) => note(data) })
  const decoder = new TextDecoder()
  for await (const chunk of upstream.body as AsyncIterable<Buffer>) {
    events.feed(decoder.decode(chunk, { stream: true }))
    response.write(chunk)
  }
}

function pick(headers: Record<string, string | string[] | undefined>, names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (headers[name] ? [[name, String(headers[name])]] : [])))
}
