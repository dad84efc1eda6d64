import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
import { needsPrograms } from '../../../e2e/needs.ts'
import { startOffice } from '../../../e2e/office.ts'
import { puppets } from '../../../e2e/puppets.ts'
import { webServer } from '../../../e2e/servers.ts'
import { getJob } from '../jobs/jobs.ts'
import { roleNamed } from '../roles/roles.ts'
import { runCommand } from './runCommand.ts'

beforeEach(needsPrograms('bwrap', 'socat', 'curl'))

async function desk(fields = {}, brief = {}) {
  const office = await startOffice()
  const roles = await puppets(office)
  await roles.hire('clerk', { project: 'shop', ...fields })
  const job = getJob(office.inside, await office.brief('clerk', 'Work', brief))
  const actor = { office: office.inside, job, role: { ...roleNamed(office.inside, 'clerk'), sandbox: undefined } }
  const run = (line, options?) => runCommand(actor, line, options)
  return { office, run, shop: join(office.folder, 'projects/shop') }
}

test('a command works in the project, and gives its exit code and output', async () => {
  const { run, shop } = await desk()
  expect(await run('echo é > made.txt; cat made.txt; echo oh >&2; exit 3')).toMatchObject({ code: 3, stdout: 'é\n' })
  expect(readFileSync(join(shop, 'made.txt'), 'utf8')).toBe('é\n')
  expect((await run(['printf', '%s', "it's $HOME"])).output).toBe("it's $HOME")
  expect((await run('touch other.txt', { readOnly: true })).output).toMatch(/Read-only|not permitted/)
})

test("a command writes in its role's own folders, and of the project only its job's paths", async () => {
  const { run, shop } = await desk({}, { paths: ['prices.txt', 'news/may.txt'] })
  for (const name of ['prices.txt', 'other.txt']) writeFileSync(join(shop, name), 'old')
  await run(`sed -i s/old/new/ prices.txt; sed -i s/old/new/ other.txt; mkdir news; printf new > news/may.txt
    cd ../../roles/clerk; printf new | tee work/a.txt memory/a.md role.md`)
  const files = [
    'prices.txt',
    'news/may.txt',
    'other.txt',
    ...['work/a.txt', 'memory/a.md', 'role.md'].map((name) => `../../roles/clerk/${name}`),
  ]
  expect(files.map((file) => readFileSync(join(shop, file), 'utf8') === 'new')).toEqual([
    true,
    true,
    false,
    true,
    true,
    false,
  ])
})

test('a command is bounded in time and output', async () => {
  const { run } = await desk()
  expect(await run('sleep 600 & wait', { timeoutMs: 300 })).toMatchObject({ code: null, timedOut: true })
  const { output, cut } = await run('seq 100000', { mostCharacters: 24 })
  expect({ output, cut }).toEqual({
    output: '1\n2\n3\n4\n5\n6\n\n[588871 characters left out]\n9999\n100000\n',
    cut: true,
  })
})

test('rules about paths bind a command as they bind the file tools', async () => {
  const { run, shop } = await desk({
    permissions: { never: ['read(wages/*)', 'read(*.key)'], approval: ['write(prices.txt)'] },
  })
  mkdirSync(join(shop, 'wages'))
  for (const name of ['wages/may.txt', 'shop.key', 'prices.txt']) writeFileSync(join(shop, name), 'kept')
  expect((await run('cat wages/may.txt shop.key')).stdout).toBe('')
  await run('echo changed > prices.txt; rm prices.txt; touch free.txt')
  expect(readFileSync(join(shop, 'prices.txt'), 'utf8')).toBe('kept')
  expect(existsSync(join(shop, 'free.txt'))).toBe(true)
  await run('printf signed > prices.txt', { signed: true })
  expect(readFileSync(join(shop, 'prices.txt'), 'utf8')).toBe('signed')
})

test('a command reaches the sites that its role lists, and the open web does not count', async () => {
  const [listed, other] = [await webServer({ '/': 'listed' }), await webServer({ '/': 'other' })]
  const { run } = await desk({ permissions: { free: [`fetch(${listed.host})`, 'fetch(*)', 'fetch(127.0.0.1:*)'] } })
  expect((await run(`curl -s ${listed.url}; curl -s --proxytunnel ${listed.url}`)).output).toBe('listedlisted')
  const { output } = await run(
    `curl -s ${other.url}; curl -s --proxytunnel ${other.url}; curl -s --noproxy '*' ${other.url}`,
  )
  expect(output).toContain(`The sandbox does not reach ${other.host}`)
  expect(other.requests).toEqual([])
})

test('a command role in its sandbox uses the countersign command, and plain curl', async () => {
  const office = await startOffice()
  const call = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'write', arguments: { path: 'a', content: 'By curl' } },
  }
  await office.hire(`---
name: bot
runtime: command
command: |
  curl -s "$COUNTERSIGN_URL" -H "Authorization: Bearer $COUNTERSIGN_TOKEN" -d '${JSON.stringify(call)}'
  countersign tool report "{\\"summary\\": \\"$(cat a)\\"}"
---`)
  const job = await office.brief('bot')
  await office.idle()
  expect(getJob(office.inside, job)).toMatchObject({ state: 'done', report: { summary: 'By curl' } })
})
