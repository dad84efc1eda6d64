import { globSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { needsPrograms } from './needs.ts'
import { commandFor, startOffice } from './office.ts'
import { mailServer } from './servers.ts'

const role = (command) => `---\n${stringify({ name: 'bot', runtime: 'command', command })}---`

test('a run prints its environment and a server echoes a password: no secret is in a run, the log, a letter or an export', async (context) => {
  needsPrograms('bwrap', 'socat', 'jq')(context)
  const env = {
    ANTHROPIC_API_KEY: 'sk-ant-HUSH-1',
    OPENAI_API_KEY: 'sk-HUSH-2',
    CLAUDE_CODE_OAUTH_TOKEN: 'HUSH-3',
    STRIPE_KEY: 'HUSH-4',
  }
  const office = await startOffice({ env })
  const onAuth = ({ password }, _, answer) => answer(new Error(`Wrong password ${password}`))
  const server = await mailServer({ authOptional: false, onAuth })
  await office.api.connections.save.mutate({
    name: 'mail',
    kind: 'email',
    settings: { ...server.settings, user: 'marta' },
    secret: 'HUSH-password',
  })
  const action = { kind: 'email.send', connection: 'mail', to: ['ann@example.com'], subject: 'Hello', text: 'Hello' }
  const job = await office.brief(
    await office.hire(
      role(`env; cat /proc/*/environ "$COUNTERSIGN_BRIEF"
        [ -e asked ] || { touch asked; exec countersign tool propose '${JSON.stringify({ action, why: 'To greet' })}'; }
        { env; cat "$COUNTERSIGN_BRIEF"; } | tee seen.txt | jq -Rs '{summary: .}' | countersign tool report -`),
    ),
  )
  await office.idle()
  const failed = await office.sign()
  await office.idle()
  expect(await office.api.approvals.get.query({ id: failed.id })).toMatchObject({
    state: 'failed',
    note: expect.stringContaining('[secret]'),
  })
  expect((await office.job(job)).state).toBe('done')
  expect(readFileSync(join(office.folder, 'roles/bot/work/seen.txt'), 'utf8')).toContain('COUNTERSIGN_URL=')

  const countersign = commandFor(office.at)
  await countersign.json('role', 'export', '--to', 'exported')
  await countersign.json('backup', 'backup.tar')
  const files = globSync(['**', '**/.countersign/**'], { cwd: office.at.home }).map((name) =>
    join(office.at.home, name),
  )
  expect(files.filter((file) => /store\.db$|output\/run_|exported\/.*md$/.test(file)).length).toBeGreaterThanOrEqual(4)
  expect(files.filter((file) => statSync(file).isFile() && readFileSync(file).includes('HUSH'))).toEqual([])
})

test('where there is no sandbox, a command role does not run, and the owner is told what to install', async () => {
  const office = await startOffice()
  office.inside.sandbox.problem = async () => 'Install bubblewrap.'
  const job = await office.brief(await office.hire(role('touch ran')))
  await office.idle()
  expect(await office.job(job)).toMatchObject({
    state: 'failed',
    runs: 1,
    reason: expect.stringMatching(/no sandbox\. Install bubblewrap/),
  })
  expect(globSync('**/ran', { cwd: office.folder })).toEqual([])
})
