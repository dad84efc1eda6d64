import { auth, type OAuthClientProvider, type OAuthDiscoveryState } from '@modelcontextprotocol/client'
import { signInSecret } from '../../office/connections/connections.ts'
import type { Access } from '../../office/connections/connector.ts'
import { Refusal } from '../../office/refusal.ts'
import { isSafeWebAddress } from '../addresses.ts'
import { awaitBrowser } from '../callback.ts'
import { CALLBACK_PORT, type Settings } from './settings.ts'

type Held<Method extends 'clientInformation' | 'tokens'> = Awaited<ReturnType<OAuthClientProvider[Method]>>

interface SignIn {
  id: string
  redirectUrl: string
  client?: Held<'clientInformation'>
  tokens?: Held<'tokens'>
  discovery?: OAuthDiscoveryState
}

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
  const { settings } = access
  if (settings.auth !== 'oauth' || !settings.url) throw new Refusal('It is not set to sign in in the browser.')
  const options = { serverUrl: settings.url, scope: settings.scope }
  const { state, redirectUrl, end } = await awaitBrowser(
    access,
    (authorizationCode, query): Promise<unknown> =>
      auth(provider, { ...options, authorizationCode, iss: query.get('iss') ?? undefined }),
    settings.clientId ? CALLBACK_PORT : undefined,
  )
  let address = ''
  const provider: OAuthClientProvider = {
    ...providerOf(access, { id: state, redirectUrl }),
    state: () => state,
    redirectToAuthorization: (url) => void (address = url.href),
  }
  try {
    await auth(provider, options)
    if (!isSafeWebAddress(address)) throw new Error('Its sign-in page is not at an https address.')
    return address
  } catch (error) {
    end()
    throw error
  }
}
