import { EnvHttpProxyAgent, request, type Dispatcher } from 'undici'
import { z } from 'zod'
import type { Office } from '../office.ts'
import { codeOf, messageOf, Refusal } from '../refusal.ts'
import type { Trouble } from '../runs/steps.ts'
import { modelAccess, type Vendor } from '../settings/model.ts'
import { troubleWithModel } from './trouble.ts'

export class Unreachable extends Refusal {}

const dispatcher = new EnvHttpProxyAgent({
  noProxy: ['localhost', '127.0.0.1', process.env.NO_PROXY ?? process.env.no_proxy].join(),
  // A local model can be silent for many minutes while it reads a prompt. The run's own time limit bounds that.
  headersTimeout: 0,
  bodyTimeout: 0,
})

/** Sends a request with the owner's key, which goes to its own vendor and nowhere else. */
export function sendToModel(
  office: Office,
  vendor: Vendor,
  { path, headers, body, signal }: { path: string; headers: object; body: string; signal: AbortSignal },
): Promise<Dispatcher.ResponseData> {
  const { baseUrl, key } = modelAccess(office, vendor)
  const login = {
    ...(key && vendor !== 'openai' && { 'x-api-key': key }),
    ...(key && vendor !== 'anthropic' && { authorization: `Bearer ${key}` }),
  }
  return request(baseUrl + path, {
    method: 'POST',
    dispatcher,
    signal,
    headers: { ...headers, 'content-type': 'application/json', ...login },
    body,
  }).catch((error: unknown) => {
    throw new Unreachable(`The model at ${baseUrl} cannot be reached (${codeOf(error) ?? messageOf(error)}).`)
  })
}

const errorSchema = z.object({ error: z.object({ type: z.string().optional(), message: z.string() }) })

/** Reads an answer that is an error. It may echo the key, so that is blotted out. */
export async function readFailure(
  office: Office,
  { statusCode: status, headers, body }: Dispatcher.ResponseData,
): Promise<{ text: string; trouble: Trouble }> {
  const text = office.secrets.redact(await body.text())
  const said = errorSchema.safeParse(await new Response(text).json().catch(() => undefined)).data?.error
  const failure = { status, message: text.slice(0, 300), ...said, retryAfter: headers['retry-after']?.toString() }
  return { text, trouble: troubleWithModel(failure) }
}
