import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { spawnOffice } from './office.ts'
import { isAlive } from './processes.ts'
import { puppets } from './puppets.ts'

const smallOffice = () => spawnOffice({ env: { NODE_OPTIONS: '--max-old-space-size=200' } })

test('with 200 MB of heap, an office takes what is just within its limits and refuses what is past them', async () => {
  const office = await smallOffice()
  const roles = await puppets(office)
  await office.brief(await roles.hire('clerk'))
  const run = await roles.next('clerk')
  const post = (url, body) => fetch(url, { method: 'POST', headers: { authorization: `Bearer ${run.token}` }, body })

  await run.call('write', { path: 'big.txt', content: 'a\n'.repeat(5_000_000) })
  await expect(run.call('write', { path: 'big.txt', content: 'a'.repeat(10_000_001) })).rejects.toThrow('10000000')
  await run.call('read', { path: 'big.txt' })
  await run.call('search', { text: 'a' })
  expect((await post(run.url, ' '.repeat(33 << 20))).status).toBe(413)
  const deep = `${'['.repeat(200_000)}${']'.repeat(200_000)}`
  const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","arguments":{"path":${deep}}}}`
  expect(await (await post(run.url, call)).text()).toContain('levels deep')

  const attach = (megabytes) =>
    office.api.drafts.attach.mutate({ name: 'a.bin', base64: Buffer.alloc(megabytes << 20).toString('base64') })
  await attach(20)
  await expect(attach(21)).rejects.toThrow('larger than 20 MB')
  await expect(office.hire(`---\nname: web\n---\n${'a'.repeat(2 << 20)}`)).rejects.toThrow()
  await run.report()
  await office.idle()
})

test('whoever watches a run that floods its terminal is sent a part of it, and its end', async () => {
  const office = await smallOffice()
  const command = 'until [ -e go ]; do sleep 0.02; done; yes "All work and no play" | head -c 10000000; echo The end'
  await office.hire(`---\nname: loud\nruntime: command\nsandbox: none\ncommand: ${JSON.stringify(command)}\n---`)
  const id = await office.brief('loud')
  let sent = 0
  await new Promise((resolve) => {
    const onData = (text) => {
      mkdirSync(join(office.folder, 'roles/loud/work/go'), { recursive: true })
      sent += text.length
      if (text.includes('end')) resolve()
    }
    office.api.jobs.terminal.subscribe({ id }, { onData })
  })
  expect(sent).toBeLessThan(10_000_000)
  expect(isAlive(office.pid)).toBe(true)
})
