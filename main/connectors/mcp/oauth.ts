import { auth, type OAuthClientProvider, type OAuthDiscoveryState } from '@modelcontextprotocol/client'
import { randomBytes } from 'node:crypto'
import { createServer } from 'node:http'
import { isDeepStrictEqual } from 'node:util'
import { listen, shut } from '../../doors/http.ts'
import { getConnection, signInSecret } from '../../office/connections/connections.ts'
import type { Access } from '../../office/connections/connector.ts'
import { log } from '../../office/log/log.ts'
import { messageOf, Refusal } from '../../office/refusal.ts'
import { isSafeWebAddress } from '../addresses.ts'
import { CALLBACK_PORT, type Settings } from './settings.ts'

const PATIENCE_MS = 600_000

type Held<Method extends 'clientInformation' | 'tokens'> = Awaited<ReturnType<OAuthClientProvider[Method]>>

interface SignIn {
  id: string
  redirectUrl: string
  client?: Held<'clientInformation'>
  tokens?: Held<'tokens'>
  discovery?: OAuthDiscoveryState
}

/** The sign-ins that wait for a browser. A new one ends the one before, which may hold the port. */
const waiting = new WeakMap<object, () => void>()

function providerOf({ office, name, settings, secret }: Access<Settings>, held: SignIn): OAuthClientProvider {
  let verifier = ''
  const keep = (): void => office.secrets.set(signInSecret(name), held.tokens && JSON.stringify(held))
  return {
    redirectUrl: held.redirectUrl,
    clientMetadata: {
      client_name: 'Countersign',
      redirect_uris: [held.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: settings.clientId && secret ? 'client_secret_post' : 'none',
    },
    clientInformation: () =>
      held.client ?? (settings.clientId ? { client_id: settings.clientId, client_secret: secret } : undefined),
    saveClientInformation: (client) => void (held.client = client),
    discoveryState: () => held.discovery,
    saveDiscoveryState: (discovery) => void (held.discovery = discovery),
    codeVerifier: () => verifier,
    saveCodeVerifier: (given) => void (verifier = given),
    tokens: () => held.tokens,
    saveTokens: (tokens) => ((held.tokens = tokens), keep()),
    invalidateCredentials(what) {
      if (what === 'verifier' || what === 'discovery') return
      held.tokens = undefined
      keep()
    },
    redirectToAuthorization() {
      throw new Refusal(`The sign-in to ${name} has run out. The owner must sign in again, under Connections.`)
    },
  }
}

function heldBy({ office, name }: Access<Settings>): SignIn | undefined {
  const held = office.secrets.get(signInSecret(name))
  return held ? (JSON.parse(held) as SignIn) : undefined
}

/** Stays the same while its tokens are renewed. */
export function signInId(access: Access<Settings>): string | undefined {
  return heldBy(access)?.id
}

/** Renews its tokens by itself, and never opens a browser. */
export function signedIn(access: Access<Settings>): OAuthClientProvider {
  const held = heldBy(access)
  if (!held) throw new Refusal(`Nobody has signed in to ${access.name} yet. The owner does that under Connections.`)
  return providerOf(access, held)
}

/** Listens for the browser to come back, and gives the address to send it to. */
export async function beginSignIn(access: Access<Settings>): Promise<string> {
  const { office, name, settings } = access
  if (settings.auth !== 'oauth' || !settings.url) throw new Refusal('It is not set to sign in in the browser.')
  const options = { serverUrl: settings.url, scope: settings.scope }
  const state = randomBytes(24).toString('base64url')
  const server = createServer()
  waiting.get(office)?.()
  const port = await listen(server, settings.clientId ? { required: CALLBACK_PORT } : {})
  const timer = setTimeout(() => end(), PATIENCE_MS)
  const end = (): void => {
    clearTimeout(timer)
    office.closing.removeEventListener('abort', end)
    shut(server)
  }
  waiting.set(office, end)
  office.closing.addEventListener('abort', end)

  let address = ''
  const provider: OAuthClientProvider = {
    ...providerOf(access, { id: state, redirectUrl: `http://127.0.0.1:${port}/callback` }),
    state: () => state,
    redirectToAuthorization: (url) => void (address = url.href),
  }
  const finish = async (query: URLSearchParams): Promise<string> => {
    const authorizationCode = query.get('code')
    if (!authorizationCode) throw new Error(query.get('error_description') ?? query.get('error') ?? 'it gave no code')
    if (!isDeepStrictEqual(getConnection(office, name).settings, settings))
      throw new Error('the connection was changed in the meantime')
    await auth(provider, { ...options, authorizationCode, iss: query.get('iss') ?? undefined })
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
  try {
    await auth(provider, options)
    if (!isSafeWebAddress(address)) throw new Error('Its sign-in page is not at an https address.')
    return address
  } catch (error) {
    end()
    throw error
  }
}
