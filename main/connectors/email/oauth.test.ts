import { hash } from 'node:crypto'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { laterBy } from '../../../e2e/clock.ts'
import { account, imapServer } from '../../../e2e/dovecot.ts'
import { gate } from '../../../e2e/gate.ts'
import { webServer } from '../../../e2e/servers.ts'

test('mail signs in in the browser, sends and reads with the token, renews it, and says when the grant is gone', async (context) => {
  const grants = []
  let challenge
  const provider = await webServer(async (request, response) => {
    const query = new URL(request.url, provider.url).searchParams
    if (request.method === 'GET') {
      challenge = query.get('code_challenge')
      return response
        .writeHead(302, { location: `${query.get('redirect_uri')}?code=c1&state=${query.get('state')}` })
        .end()
    }
    const grant = Object.fromEntries(new URLSearchParams(await text(request)))
    const valid = grant.code
      ? hash('sha256', grant.code_verifier, 'base64url') === challenge
      : grant.refresh_token === 'renew-me'
    if (grants.push(grant.grant_type) > 2 || !valid || grant.client_id !== 'own-app')
      return response.writeHead(400).end('{"error":"invalid_grant"}')
    response.end(
      JSON.stringify({
        access_token: account.pass,
        expires_in: 3600,
        ...(grant.code && { refresh_token: 'renew-me' }),
      }),
    )
  })
  const onAuth = ({ accessToken }, _, done) =>
    accessToken === account.pass ? done(null, { user: 'marta' }) : done(new Error('No'))
  const imap = await imapServer(context, 'xoauth2')
  const { office, smtp, connect, propose, sign } = await gate({
    server: { authMethods: ['XOAUTH2'], authOptional: false, onAuth },
  })
  const oauth = { auth: 'oauth', clientId: 'own-app', signInUrl: provider.url, tokenUrl: `${provider.url}/token` }
  await connect('mail', 'email', { ...smtp.settings, ...imap.settings, ...oauth })
  const works = () => office.api.connections.test.mutate({ name: 'mail' })
  await expect(works()).rejects.toThrow('Nobody has signed in')

  const page = await fetch(await office.api.connections.signIn.mutate({ name: 'mail' }))
  expect(await page.text()).toContain('You are signed in')
  expect(await sign(await propose())).toMatchObject({ state: 'sent' })
  await laterBy(3_600_000)
  await Promise.all([works(), works()])
  expect(grants).toEqual(['authorization_code', 'refresh_token'])
  await laterBy(3_600_000)
  await expect(works()).rejects.toThrow(/invalid_grant.*sign in again/)
})
