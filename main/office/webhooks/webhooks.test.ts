import { expect, test } from 'vitest'
import { startOffice } from '../../../e2e/office.ts'
import { puppets } from '../../../e2e/puppets.ts'
import { MOST_CALLS } from './webhooks.ts'

const post = (url, body = '{}', headers = {}) =>
  fetch(url, { method: 'POST', body, headers: { 'content-type': 'application/json', connection: 'close', ...headers } })

async function listening(fields = { permissions: { free: ['webhook'] } }) {
  const office = await startOffice()
  const roles = await puppets(office)
  await roles.hire('clerk', { parallel: 2, ...fields })
  const job = await office.brief('clerk')
  const run = await roles.next('clerk')
  return { office, roles, job, run, ...(await run.call('webhook', { do: 'open' })) }
}

test("a call to a job's webhook wakes it, also after a restart, and the webhook ends with the job", async () => {
  const { office, roles, job, run, url } = await listening()
  expect(await run.call('webhook', { do: 'open' })).toEqual({ url })
  await run.finish('webhook', { do: 'wait' })
  await office.idle()
  await office.stop()
  const again = await startOffice({ at: office.at })
  await again.inside.webhookAddress()

  expect((await post(url.replace(/.$/, 'x'))).status).toBe(401)
  expect((await fetch(url)).status).toBe(401)
  expect(await (await post(url, '{"paid": true}')).json()).toEqual({ job })
  const woken = await roles.next('clerk')
  const [{ kind, file }] = woken.briefing.events
  expect(kind).toBe('webhook')
  expect(JSON.stringify(await woken.call('read', { path: file }))).toContain('paid')

  await again.brief('clerk', 'Other work')
  const other = await (await roles.next('clerk')).call('webhook', { do: 'open' })
  expect(other.url).not.toBe(url)
  await woken.report()
  await again.until(async () => (await again.job(job)).state === 'done')
  expect((await post(url)).status).toBe(401)
})

test('a call that comes while the job works is not lost, and leaves no wait behind', async () => {
  const { office, roles, job, run, url } = await listening()
  const [door, token] = url.split(/\/(?=\w+$)/)
  expect((await post(door, '{}', { authorization: `Bearer ${token}` })).status).toBe(202)
  await expect(run.report()).rejects.toThrow('cannot report yet')
  await run.finish('webhook', { do: 'wait' })
  await (await roles.next('clerk')).report()
  await office.idle()
  expect(await office.job(job)).toMatchObject({ state: 'done', runs: 2 })
  expect(await office.inside.webhookAddress()).toBeUndefined()
})

test('with no call, the wait ends at its deadline', async () => {
  const { roles, run } = await listening()
  await run.finish('webhook', { do: 'wait', minutes: 0.001 })
  expect((await roles.next('clerk')).briefing.events).toEqual([{ kind: 'webhook', note: 'No call came in time.' }])
})

test('its calls are bounded, and opening another does not renew the bound', async () => {
  const { run, url } = await listening()
  for (let count = 0; count < MOST_CALLS; count++) await post(url)
  await run.call('webhook', { do: 'close' })
  expect((await post((await run.call('webhook', { do: 'open' })).url)).status).toBe(429)
})

test('a role whose file does not make it free must ask the owner', async () => {
  const { office, roles, run, url, approval } = await listening({})
  expect(url).toBeUndefined()
  run.exit()
  await office.idle()
  await office.sign(approval)
  expect((await post((await roles.next('clerk')).briefing.events[0].result.url)).status).toBe(202)
})
