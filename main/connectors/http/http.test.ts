import * as fc from 'fast-check'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { gate, toolsOf } from '../../../e2e/gate.ts'
import { closedPort, webServer } from '../../../e2e/servers.ts'
import { Refusal } from '../../office/refusal.ts'
import { addressUnder } from './settings.ts'

const TOKEN = 'tok_0123456789'
const pay = (fields = {}) => ({
  kind: 'http.request',
  connection: 'bank',
  method: 'POST',
  path: '/payments',
  body: { amount: 128_400, currency: 'eur', to: { name: 'Northmill Steel' } },
  ...fields,
})

async function bank(settings = {}, role = {}) {
  const desk = await gate({ role })
  const got = []
  const answers = []
  const server = await webServer(async (request, response) => {
    got.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) })
    const status = answers.shift() ?? 200
    if (status === 'hang up') return response.destroy()
    response
      .writeHead(status, { location: '/elsewhere' })
      .end(JSON.stringify({ id: 'pay_1', by: request.headers.authorization }))
  })
  await desk.connect('bank', 'http', { url: `${server.url}/v1`, ...settings }, TOKEN)
  return { ...desk, got, answers, server }
}

test('a payment shows its amount, and goes out with the credentials and an idempotency key, which the role never sees', async () => {
  const { roles, got, propose, sign } = await bank({ amounts: 'cents', encoding: 'form' })
  const card = await propose(pay())
  expect(card).toMatchObject({ title: 'Send to /payments at bank: €1,284.00', preview: { amount: '€1,284.00' } })
  expect(got).toEqual([])
  await sign(card)
  expect(got).toMatchObject([
    {
      url: '/v1/payments',
      body: 'amount=128400&currency=eur&to%5Bname%5D=Northmill+Steel',
      headers: { authorization: `Bearer ${TOKEN}`, 'idempotency-key': expect.stringContaining(card.id) },
    },
  ])
  const [{ result }] = (await roles.next('sales')).briefing.events
  expect(result).toEqual({ status: 200, content: '{"id":"pay_1","by":"Bearer [secret]"}' })
})

test('a refusal is certain and is retried under the same key; a fault, a redirect or silence is unknown', async () => {
  const { got, answers, connect, propose, sign } = await bank()
  answers.push(402, 200)
  const card = await propose(pay())
  expect((await sign(card)).state).toBe('failed')
  expect((await sign(card)).state).toBe('sent')
  expect(got[1].headers['idempotency-key']).toBe(got[0].headers['idempotency-key'])
  for (const answer of [500, 307, 'hang up']) {
    answers.push(answer)
    expect((await sign(await propose(pay()))).state).toBe('unknown')
  }
  expect(got.map((request) => request.url)).toEqual(Array.from({ length: 5 }, () => '/v1/payments'))
  await connect('bank', 'http', { url: `http://127.0.0.1:${await closedPort()}` }, TOKEN)
  expect((await sign(await propose(pay()))).state).toBe('failed')
})

test('GETs need a signature until the owner makes them free', async () => {
  const { got, server, connect, work } = await bank()
  const run = await work()
  const read = (path) => run.call('http_get', { connection: 'bank', path })
  expect(await toolsOf(run)).not.toHaveProperty('http_get')
  await expect(read('/balance')).rejects.toThrow('has not made its GETs free')
  await connect('bank', 'http', { url: `${server.url}/v1`, reads: 'free', header: 'X-Api-Key' })
  expect(await toolsOf(run)).toHaveProperty('http_get')
  expect((await read('balance?year=2027')).status).toBe(200)
  await expect(read('/payments/1?_method=DELETE')).rejects.toThrow('may not name a method')
  await expect(read('/../admin')).rejects.toThrow('is not under')
  expect(got).toMatchObject([{ method: 'GET', url: '/v1/balance?year=2027', headers: { 'x-api-key': TOKEN } }])
})

test('a rule about a path holds however the path is spelt, and a body has a limit', async () => {
  const { work } = await bank({}, { permissions: { never: ['http.request(POST /refunds)'] } })
  const run = await work()
  for (const path of ['refunds', '/./refunds/', '/%72efunds?x=1'])
    await expect(run.call('propose', { action: pay({ path, method: 'post' }), why: 'x' })).rejects.toThrow('may never')
  const body = JSON.parse('['.repeat(50) + ']'.repeat(50))
  await expect(run.call('propose', { action: pay({ body }), why: 'x' })).rejects.toThrow('levels deep')
})

test('a secret travels only over TLS, and does not follow a connection to another server', async () => {
  const { connect } = await bank()
  await expect(connect('shop', 'http', { url: 'http://shop.example' })).rejects.toThrow('https://')
  await expect(connect('bank', 'http', { url: 'https://shop.example' })).rejects.toThrow('enter its key or token again')
})

test('no path leads out of the base address', async () => {
  const pieces = [
    '/',
    '..',
    '.',
    '%2e',
    '%2E',
    '%2f',
    '%5c',
    '\\',
    '@',
    ':',
    'evil.example',
    'https://',
    '?',
    '#',
    ';',
    '\t',
    ' ',
    'a',
  ]
  const paths = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''))
  const staysUnder = (path) => {
    let url
    try {
      url = addressUnder('https://api.example/v1', path)
    } catch (error) {
      return error instanceof Refusal
    }
    const steps = decodeURIComponent(url.pathname).split(/[/\\;]/)
    return url.href.startsWith('https://api.example/v1/') && !steps.includes('..')
  }
  await fc.assert(fc.property(paths, staysUnder), { seed: 4, numRuns: 20_000 })
})
