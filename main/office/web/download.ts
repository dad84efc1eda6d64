import { decodeBuffer } from 'encoding-sniffer'
import { MIMEType } from 'node:util'
import { Agent, fetch, type Response } from 'undici'
import { codeOf, messageOf, Refusal } from '../refusal.ts'
import type { Actor } from '../tools/tool.ts'
import { addressLevel, hasOwnerDoorsPort, mayBePrivate, parseAddress } from './addresses.ts'
import { isPrivateLiteral, PrivateAddress, publicLookup } from './private.ts'

const LARGEST_PAGE = 10 << 20
const MOST_REDIRECTS = 8
const TIME_LIMIT_MS = 20_000

export interface Download {
  /** Where the redirects ended. */
  url: URL
  status: number
  /** Such as text/html. */
  type: string
  bytes: Buffer
  text(): string
}

/** A redirect led to another site, which the role may not fetch. */
export class LeftTheSite extends Refusal {}

const publicOnly = new Agent({ connect: { lookup: publicLookup, autoSelectFamily: true } })
const anywhere = new Agent()

/** Fetches with the role's rights, judging each redirect anew. `signed` means that the owner approved this address. */
export async function download(actor: Actor, address: URL, signed = false): Promise<Download> {
  const signal = AbortSignal.any([actor.office.closing, AbortSignal.timeout(TIME_LIMIT_MS)])
  let url = address
  try {
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const level = addressLevel(actor, url)
      // The site chooses where it redirects, not the agent, so a step within the site carries nothing new out.
      const sameSite = url.hostname.replace(/^www\./, '') === address.hostname.replace(/^www\./, '')
      const allowed = level === 'free' || (level === 'approval' && (redirects > 0 ? sameSite : signed))
      if (!allowed) {
        const { title } = actor.role
        const how = redirects > 0 ? `, where ${address.href} redirects` : ''
        throw new (redirects > 0 && !sameSite ? LeftTheSite : Refusal)(
          `${title} cannot fetch ${url.href}${how}: ${url.host} is not in ${title}'s permissions. Allow it in ${title}'s personnel file.`,
        )
      }
      const response = await request(url, mayBePrivate(actor, url), signal)
      const location = response.status >= 300 && response.status < 400 && response.headers.get('location')
      if (!location) return await receive(url, response)
      await response.body?.cancel()
      url = parseAddress(location, url)
    }
    throw new Refusal(`${address.href} redirects more than ${MOST_REDIRECTS} times.`)
  } catch (error) {
    if (error instanceof Refusal) throw error
    const cause = (error instanceof Error && error.cause) || error
    if (cause instanceof PrivateAddress) throw privateAddressRefusal(actor, url)
    if (signal.aborted) throw new Refusal(`${url.href} did not answer within ${TIME_LIMIT_MS / 1000} seconds.`)
    throw new Refusal(`${url.href} could not be reached (${codeOf(cause) ?? messageOf(cause)}).`)
  }
}

function privateAddressRefusal({ office, role }: Actor, url: URL): Refusal {
  if (hasOwnerDoorsPort(office, url))
    return new Refusal(`No role may fetch ${url.host}: it serves the owner's own screens.`)
  return new Refusal(
    `${role.title} cannot fetch ${url.host}: it is a private address. To allow it, add fetch(${url.host}) to ${role.title}'s personnel file.`,
  )
}

/** Refuses at once what no signature could allow, so that the owner is not asked in vain. */
export function refusePrivateLiteral(actor: Actor, url: URL): void {
  if ((url.hostname === 'localhost' || isPrivateLiteral(url)) && !mayBePrivate(actor, url))
    throw privateAddressRefusal(actor, url)
}

function request(url: URL, privateAllowed: boolean, signal: AbortSignal): Promise<Response> {
  if (!privateAllowed && isPrivateLiteral(url)) throw new PrivateAddress()
  return fetch(url, {
    dispatcher: privateAllowed ? anywhere : publicOnly,
    redirect: 'manual',
    signal,
    headers: { 'user-agent': 'Countersign', 'cache-control': 'no-cache', accept: 'text/html,*/*;q=0.8' },
  })
}

async function receive(url: URL, response: Response): Promise<Download> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > LARGEST_PAGE)
      throw new Refusal(`${url.href} is larger than ${LARGEST_PAGE >> 20} MB, which is the limit.`)
    chunks.push(chunk)
  }
  const bytes = Buffer.concat(chunks)
  const type = new MIMEType(response.headers.get('content-type') || 'text/html')
  const transportLayerEncodingLabel = type.params.get('charset') ?? undefined
  const text = (): string => decodeBuffer(bytes, { transportLayerEncodingLabel, defaultEncoding: 'utf8' })
  return { url, status: response.status, type: type.essence, bytes, text }
}
