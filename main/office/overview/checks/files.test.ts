import { execFileSync } from 'node:child_process'
import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { desk, verdicts } from '../../../../e2e/desk.ts'
import { needsPrograms } from '../../../../e2e/needs.ts'
import { scratchFolder } from '../../../../e2e/office.ts'

const [V, N, C] = ['verified', 'not-verified', 'contradicted']

test('the report says ten files, and nine exist', async () => {
  const { write, report } = await desk()
  const paths = Array.from({ length: 10 }, (_, n) => `part-${n}.md`)
  write(Object.fromEntries(paths.filter((path) => path !== 'part-6.md').map((path) => [path, 'Text'])))
  const { claims } = await report([
    { text: 'Wrote ten files', check: { kind: 'file', paths } },
    { text: 'Wrote two files', check: { kind: 'file', paths: ['part-1.md', './part-1.md'] } },
  ])
  expect(claims).toMatchObject([
    { verdict: C, evidence: 'Not so in 1 of 10 files: part-6.md (does not exist)' },
    { verdict: N },
  ])
})

test('a file reads the same however it was saved, or is not verified', async () => {
  const { write, check } = await desk()
  const files = {
    'plain.txt': 'Café €25',
    'windows.txt': '\ufeffCafé\r\n€25',
    'wide.txt': Buffer.from('\ufeffCafé €25', 'utf16le'),
    'mac.txt': 'Café €25'.normalize('NFD'),
    'page.html': '<b>Caf&eacute;</b> &euro;25',
    'old.txt': Buffer.from('Caf\xe9 \x8025', 'latin1'),
    'offer.pdf': '%PDF-1.7 packed',
    'empty.txt': '',
  }
  write(files)
  const each = (wanted) => check(...Object.keys(files).map((name) => ({ kind: 'file', paths: [name], ...wanted })))
  expect(verdicts(await each({ contains: 'Café €25' }))).toEqual([V, V, V, V, V, N, N, C])
  expect(verdicts(await each({ absent: 'Café €25' }))).toEqual([C, C, C, C, C, N, N, C])
})

test('examining nothing proves nothing, and a check has only the rights of its role', async () => {
  const { office, work, write, check } = await desk()
  write({ 'texts/a.md': 'new, new', 'documents/a.md': 'new', 'documents/b.docx': 'PK\0\0' })
  symlinkSync(join(office.folder, '.countersign/store.db'), join(work, 'link'))
  const search = (under, text, count) => ({ kind: 'search', under, text, count })
  const claims = await check(
    search('texts', 'old', 0),
    search('texts', 'new', 2),
    search('texts', 'new', 1),
    search('nowhere', 'old', 0),
    search('documents', 'old', 0),
    { kind: 'file', paths: [] },
    { kind: 'url', urls: [] },
    { kind: 'file', paths: ['link'] },
    { kind: 'file', paths: [join(office.at.home, 'missing.txt')] },
  )
  expect(verdicts(claims)).toEqual([V, V, C, N, N, N, N, N, N])
})

test('a commit is looked for in the repository, and on the branch', async (context) => {
  needsPrograms('git')(context)
  const { office, work, write, report, check } = await desk()
  write({ 'site/a.txt': 'a', 'plain/a.txt': 'a' })
  const git = (line) =>
    execFileSync('git', `-c user.name=Web -c user.email=web@shop.example ${line}`.split(' '), {
      cwd: join(work, 'site'),
    })
      .toString()
      .trim()
  for (const line of [
    'init -qb main',
    'add .',
    'commit -qm First',
    'switch -qc draft',
    'commit --allow-empty -qm Second',
  ])
    git(line)
  const [first, second] = [git('rev-parse main'), git('rev-parse draft')]
  const at = (commit, more = {}) => ({ kind: 'git', repo: 'site', commit, ...more })
  const claims = await check(
    at(second),
    at(second, { branch: 'main' }),
    at('f'.repeat(40)),
    at(first, { branch: 'gone' }),
    at(first, { repo: 'plain' }),
  )
  expect(verdicts(claims)).toEqual([V, C, C, C, N])
  const said = await report(
    ['is on main', 'was pushed'].map((what) => ({
      text: `Commit ${first.slice(0, 7)} ${what}`,
      check: at(first, { branch: 'main' }),
    })),
  )
  expect(verdicts(said.claims)).toEqual([V, N])

  const url = scratchFolder()
  for (const line of [`init -q --bare ${url}`, `push -q ${url} main`]) git(line)
  await office.api.connections.save.mutate({ name: 'code', kind: 'git', settings: { url } })
  const pushed = await report(
    [first, second].map((commit) => ({ text: `Pushed ${commit} to code`, check: at(commit, { connection: 'code' }) })),
  )
  expect(verdicts(pushed.claims)).toEqual([V, C])
})

test('a command counts only if the owner set it, and any other is not run', async () => {
  const { work, report } = await desk({ fields: { permissions: { free: ['shell(test -d .)', 'shell(touch *)'] } } })
  const command = (run) => ({ kind: 'command', run })
  const { claims } = await report([{ check: command('test -d .') }, { check: command('touch ran') }], {
    checks: [command('echo 2 tests failed; exit 1'), command('no-such-program')],
  })
  expect(verdicts(claims)).toEqual([V, N, C, N])
  expect(claims[2].evidence).toContain('2 tests failed')
  expect(existsSync(join(work, 'ran'))).toBe(false)
})

test('git and a command are checked inside the sandbox of a role that has one', async (context) => {
  needsPrograms('git', 'bwrap', 'socat')(context)
  const { office } = await desk()
  const commit =
    'git init -qb main . && git -c user.name=Dev -c user.email=dev@shop.example commit -q --allow-empty -m First'
  await office.hire(
    `---\nname: dev\nruntime: command\ncommand: |\n  ${commit}\n  countersign tool report '{"summary":"Done."}'\n---`,
  )
  const job = await office.brief('dev', 'Commit', {
    checks: [
      { kind: 'git', repo: '.', commit: 'HEAD', branch: 'main' },
      { kind: 'command', run: `test ! -s '${office.inside.folder.store}'` },
    ],
  })
  await office.idle()
  expect(verdicts((await office.job(job)).claims)).toEqual([V, V])
})
