import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { beforeEach, expect, test } from 'vitest'
import { gate } from '../../../e2e/gate.ts'
import { commit, git } from '../../../e2e/gitSite.ts'
import { needsPrograms } from '../../../e2e/needs.ts'
import { scratchFolder } from '../../../e2e/office.ts'
import { webServer } from '../../../e2e/servers.ts'

beforeEach(needsPrograms('git', 'bwrap', 'socat'))

const push = { kind: 'git.push', connection: 'code', repo: 'shop', branch: 'main' }

async function workshop() {
  const desk = await gate()
  const outside = scratchFolder()
  const [origin, theirs] = [join(outside, 'origin.git'), join(outside, 'theirs')]
  const repo = join(desk.office.folder, 'roles/sales/work/shop')
  git(outside, 'init', '--bare', '-b', 'main', origin)
  git(outside, 'clone', origin, theirs)
  commit(theirs, 'Start', { 'price.txt': '50\n' })
  git(theirs, 'push', 'origin', 'HEAD:main')
  git(outside, 'clone', origin, repo)
  await desk.connect('code', 'git', { url: origin })
  return { ...desk, outside, origin, theirs, repo, tip: (branch = 'main') => git(origin, 'rev-parse', branch) }
}

test('the commit that the owner saw is pushed, whatever the role does to its branch afterwards', async () => {
  const { office, roles, repo, tip, propose, sign } = await workshop()
  await office.api.connections.test.mutate({ name: 'code' })
  commit(repo, 'Raise the price', { 'price.txt': '75\n', 'a key é.txt': `AKIA${'A'.repeat(16)}\n` })
  const approved = commit(repo, 'Tidy', { 'a key é.txt': null })
  const card = await propose(push)
  expect(card).toMatchObject({ title: 'Push 2 commits to main at code', warnings: [{ kind: 'secret' }] })
  expect(card.preview.commits).toMatchObject([
    {
      message: 'Raise the price',
      files: [
        { name: 'a key é.txt', status: 'new' },
        {
          name: 'price.txt',
          lines: [
            { change: 'removed', text: '50' },
            { change: 'added', text: '75' },
          ],
        },
      ],
    },
    { message: 'Tidy', files: [{ status: 'removed' }] },
  ])
  const later = commit(repo, 'Slip something in', { 'price.txt': '1\n' })
  expect((await sign(card)).state).toBe('sent')
  expect(tip()).toBe(approved)

  const check = (id) => ({ check: { kind: 'git', repo: 'shop', commit: id, branch: 'main', connection: 'code' } })
  await (await roles.next('sales')).report('Pushed.', [check(approved), check(later)])
  await office.idle()
  expect((await office.job(card.job)).claims.map((claim) => claim.verdict)).toEqual(['verified', 'contradicted'])
})

test('a push is never forced: not over a branch that has moved on, before or after the proposal', async () => {
  const { repo, theirs, tip, work, propose, sign } = await workshop()
  commit(repo, 'Ours', { 'price.txt': '75\n' })
  const card = await propose(push)
  const moved = commit(theirs, 'Theirs', { 'other.txt': 'x' })
  git(theirs, 'push', 'origin', 'HEAD:main')
  await expect(sign(card)).rejects.toThrow('never forced')
  const run = await work()
  await expect(run.call('propose', { action: push, why: 'x' })).rejects.toThrow('never forced')
  await expect(run.call('propose', { action: { ...push, branch: '+main' }, why: 'x' })).rejects.toThrow('plain name')
  await expect(run.call('propose', { action: { ...push, branch: 'nope' }, why: 'x' })).rejects.toThrow('no branch nope')
  expect(tip()).toBe(moved)

  git(repo, 'branch', 'price')
  const branched = await propose({ ...push, branch: 'price' }, run)
  expect(branched.preview.commits).toMatchObject([{ message: 'Ours' }])
  await sign(branched)
  expect(tip('price')).toBe(git(repo, 'rev-parse', 'price'))
})

test('hooks and programs that a sandboxed role plants in its repository run nowhere outside the sandbox', async () => {
  const { office, outside, repo, tip, sign, card } = await workshop()
  const approved = commit(repo, 'Change', { 'price.txt': '75\n', '.gitattributes': '* diff=planted filter=planted\n' })
  const planted = `touch ${join(outside, 'ran')}`
  mkdirSync(join(repo, '.git/hooks'), { recursive: true })
  for (const hook of ['pre-push', 'reference-transaction', 'post-index-change', 'pre-auto-gc'])
    writeFileSync(join(repo, '.git/hooks', hook), `#!/bin/sh\n${planted}\n`, { mode: 0o755 })
  for (const key of [
    'core.fsmonitor',
    'core.sshCommand',
    'core.pager',
    'diff.planted.textconv',
    'filter.planted.clean',
  ])
    git(repo, 'config', key, planted)
  git(repo, 'config', 'remote.origin.pushurl', join(outside, 'elsewhere'))
  const input = JSON.stringify({ action: push, why: 'The price.' })
  await office.hire(`---\nname: sales\nruntime: command\ncommand: |\n  countersign tool propose '${input}'\n---`)
  await office.brief('sales')
  await office.idle()
  const [{ id }] = await office.api.approvals.open.query()
  expect((await sign(await card(id))).state).toBe('sent')
  expect(tip()).toBe(approved)
  expect(existsSync(join(outside, 'ran'))).toBe(false)
})

test("a push that the repository turns down has certainly failed, and a role's folder cannot be a connection", async () => {
  const { origin, repo, connect, propose, sign } = await workshop()
  writeFileSync(join(origin, 'hooks/pre-receive'), '#!/bin/sh\necho "main is protected" >&2; exit 1\n', { mode: 0o755 })
  commit(repo, 'Change', { 'price.txt': '75\n' })
  expect(await sign(await propose(push))).toMatchObject({
    state: 'failed',
    note: expect.stringContaining('main is protected'),
  })
  await expect(connect('own', 'git', { url: repo })).rejects.toThrow('overlaps')
  await expect(connect('odd', 'git', { url: 'ext::sh -c true' })).rejects.toThrow('must be an https address')
})

test('over HTTP the office adds the token', async () => {
  const { outside, repo, tip, connect, propose, sign } = await workshop()
  const server = await webServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('x-access-token:tok_0123456789')}`)
      return response.writeHead(403).end()
    const [path, query = ''] = request.url.split('?')
    const cgi = {
      PATH_INFO: path,
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    }
    const env = {
      ...cgi,
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: outside,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'marta',
    }
    const backend = spawn('git', ['http-backend'], { env })
    request.pipe(backend.stdin)
    const answer = await buffer(backend.stdout)
    response.setHeader('content-type', /Content-Type: (.*)\r/.exec(answer.toString())[1])
    response.end(answer.subarray(answer.indexOf('\r\n\r\n') + 4))
  })
  await connect('code', 'git', { url: `${server.url}/origin.git` }, 'tok_0123456789')
  const approved = commit(repo, 'Change', { 'price.txt': '75\n' })
  await sign(await propose(push))
  expect(tip()).toBe(approved)
})
