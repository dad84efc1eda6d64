import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { createTRPCClient, createWSClient, wsLink } from '@trpc/client'
import { once } from 'node:events'
import { request } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { startOffice } from '../../e2e/office.ts'
import { puppets } from '../../e2e/puppets.ts'

async function officeWithARun() {
  const office = await startOffice()
  const roles = await puppets(office)
  const job = await office.brief(await roles.hire('web'))
  const refusals = async () => (await office.log()).filter((line) => line.kind === 'refused')
  return { office, job, refusals, run: await roles.next('web') }
}

test("the owner door refuses a run's token and no token, and logs both", async () => {
  const { office, run, refusals } = await officeWithARun()
  for (const token of [run.token, '']) {
    const socket = createWSClient({ url: `ws://127.0.0.1:${office.port}/trpc`, connectionParams: { token } })
    const api = createTRPCClient({ links: [wsLink({ client: socket })] })
    await expect(api.settings.change.mutate({ maxRuns: 7 })).rejects.toThrow()
    await socket.close()
  }
  expect((await office.api.settings.get.query()).maxRuns).toBe(20)
  expect(new Set((await refusals()).map((line) => line.actor))).toEqual(new Set(['web', 'office']))
})

test('the owner door refuses a page of another origin and a request for another host', async () => {
  const { office, refusals } = await officeWithARun()
  const socket = new WebSocket(`ws://127.0.0.1:${office.port}/trpc`, { origin: 'https://elsewhere.example' })
  expect(String((await once(socket, 'error'))[0])).toContain('403')
  const [response] = await once(
    request({ host: '127.0.0.1', port: office.port, headers: { host: 'rebound.example' } }).end(),
    'response',
  )
  expect(response.resume().statusCode).toBe(403)
  expect((await refusals()).map((line) => line.text).join()).toMatch(/elsewhere\.example.*rebound\.example/)
})

test("an MCP client lists and calls a run's tools", async () => {
  const { office, job, run } = await officeWithARun()
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(
    new StreamableHTTPClientTransport(new URL(run.url), {
      requestInit: { headers: { authorization: `Bearer ${run.token}` } },
    }),
  )
  onTestFinished(() => client.close())
  const names = (await client.listTools()).tools.map((tool) => tool.name)
  expect(names).toEqual(
    expect.arrayContaining(['read', 'write', 'fetch', 'handover', 'message', 'ask_owner', 'report']),
  )
  expect(names).not.toContain('review')
  const refused = await client.callTool({ name: 'read', arguments: { path: 'absent.md' }, _meta: { progressToken: 1 } })
  expect(refused).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('There is no file absent.md.') }],
  })
  await client.callTool({ name: 'report', arguments: { summary: 'Done.' } })
  run.exit()
  await office.idle()
  expect((await office.job(job)).state).toBe('done')
})

test('the agent door refuses what is not JSON, what is too large, and the model to a role that has none', async () => {
  const { run } = await officeWithARun()
  const post = async (path, body) =>
    (await fetch(new URL(path, run.url), { method: 'POST', headers: { authorization: `Bearer ${run.token}` }, body }))
      .status
  expect(await post('/mcp', '{"id":')).toBe(400)
  expect(await post('/v1/messages', '{"model":"m","max_tokens":1}')).toBe(403)
  expect(await post('/steps', '[{"kind":"tool","tool":"propose","text":"The owner signed"}]')).toBe(400)
  await expect(run.call('write', { path: 'big.txt', content: 'x'.repeat(11_000_000) })).rejects.toThrow(
    'content: Too big',
  )
  expect(await run.call('search', {})).toMatchObject({ files: [] })
})
