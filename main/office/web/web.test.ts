import dns from 'node:dns'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startOffice } from '../../../e2e/office.ts'
import { puppets } from '../../../e2e/puppets.ts'
import { webServer } from '../../../e2e/servers.ts'
import { getJob } from '../jobs/jobs.ts'
import { roleNamed } from '../roles/roles.ts'
import { addressLevel } from './addresses.ts'

async function reader(permissions = {}, { brief = {}, env = {} } = {}) {
  const office = await startOffice({ env })
  const roles = await puppets(office)
  const job = await office.brief(await roles.hire('reader', { permissions }), 'Read', brief)
  const run = await roles.next('reader')
  const levelOf = (address) =>
    addressLevel(
      { office: office.inside, role: roleNamed(office.inside, 'reader'), job: getJob(office.inside, job) },
      new URL(address),
    )
  return { office, job, run, levelOf, fetch: (url) => run.call('fetch', { url }) }
}

/** Every name under .test leads to this machine. */
function resolveToLoopback() {
  const real = dns.lookup
  const fake = vi
    .spyOn(dns, 'lookup')
    .mockImplementation((name, options, answer) => real(name.endsWith('.test') ? '127.0.0.1' : name, options, answer))
  onTestFinished(() => fake.mockRestore())
}

test('a page arrives as readable text, and one past the limit is refused', async () => {
  const site = await webServer({
    '/': '<title>Shop</title><script>1</script><p>Mixers &amp; <a href="/bowls">bowls</a>',
    '/big': 'x'.repeat(11 << 20),
  })
  const { fetch } = await reader({ free: [`fetch(${site.host})`] })
  expect(await fetch(site.url)).toMatchObject({
    title: 'Shop',
    content: 'Mixers & bowls',
    links: [`bowls ${site.url}/bowls`],
  })
  await expect(fetch(`${site.url}/big`)).rejects.toThrow('larger than 10 MB')
})

test('a private address is refused unless it is listed, also after a redirect or a DNS answer', async () => {
  resolveToLoopback()
  const hidden = await webServer({ '/': 'Private' })
  const listed = await webServer((_, response) => response.writeHead(302, { location: hidden.url }).end())
  const { fetch } = await reader({ free: ['fetch(*)', `fetch(${listed.host})`] })
  for (const url of [hidden.url, listed.url, hidden.url.replace('127.0.0.1', 'shop.test')])
    await expect(fetch(url)).rejects.toThrow('private address')
  expect(hidden.requests).toEqual([])
})

test('listing this machine does not open the owner door', async () => {
  const { office, fetch } = await reader({ free: ['fetch(127.0.0.1)'] })
  await expect(fetch(`http://127.0.0.1:${office.port}/`)).rejects.toThrow("the owner's own screens")
})

test("a brief's sources and tools narrow its job", async () => {
  const { run, levelOf } = await reader(
    { free: ['fetch(*)', 'shell'] },
    { brief: { sources: ['shop.test'], tools: ['fetch'] } },
  )
  expect([levelOf('https://www.shop.test/prices'), levelOf('https://other.test/')]).toEqual(['free', 'approval'])
  await expect(run.call('shell', { command: 'ls' })).rejects.toThrow('may not use shell in this job')
})

test('a site that the owner allows from a card is free from then on, but never at a private address', async () => {
  resolveToLoopback()
  const hidden = await webServer({ '/': 'Private' })
  const url = hidden.url.replace('127.0.0.1', 'www.shop.test')
  const { office, fetch, levelOf } = await reader()
  const { approval: id } = await fetch(url)
  expect(await office.api.sites.onOffer.query({ id })).toEqual({ site: 'shop.test', allowed: false })
  await office.api.sites.allow.mutate({ id })
  expect([levelOf('https://shop.test/any'), levelOf('https://shop.test.other.test/')]).toEqual(['free', 'approval'])
  await expect(fetch(url)).rejects.toThrow('private address')
  const starred = await fetch('https://*.test/')
  expect(await office.api.sites.onOffer.query({ id: starred.approval })).toBeNull()
})

test("a search's results are free to fetch, addresses in the model's own words are not, and it is paid for", async () => {
  const asked = []
  const anthropic = await webServer(async (request, response) => {
    asked.push(await json(request))
    const found = [
      { type: 'web_search_result', url: 'https://flour.test/prices', title: 'Flour', encrypted_content: '…' },
    ]
    const content = [
      { type: 'web_search_tool_result', content: found },
      { type: 'text', text: 'See https://other.test/?q=secret' },
    ]
    response.end(JSON.stringify({ content, usage: { input_tokens: 1, output_tokens: 1 } }))
  })
  const { office, job, run, levelOf } = await reader(
    {},
    { env: { ANTHROPIC_BASE_URL: anthropic.url, ANTHROPIC_API_KEY: 'sk-ant-test' } },
  )
  expect((await run.call('web_search', { query: 'flour prices' })).results).toEqual([
    { url: 'https://flour.test/prices', title: 'Flour' },
  ])
  expect(asked).toMatchObject([
    { messages: [{ content: 'flour prices' }], tools: [{ name: 'web_search', max_uses: 1 }] },
  ])
  expect([levelOf('https://flour.test/prices'), levelOf('https://other.test/?q=secret')]).toEqual(['free', 'approval'])
  expect((await office.job(job)).spend.usd).toBeCloseTo(0.01, 3)
})
