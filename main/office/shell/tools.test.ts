import { beforeEach, expect, test } from 'vitest'
import { needsPrograms } from '../../../e2e/needs.ts'
import { startOffice } from '../../../e2e/office.ts'
import { puppets } from '../../../e2e/puppets.ts'
import { webServer } from '../../../e2e/servers.ts'

beforeEach(needsPrograms('curl'))

test.for(['stop', 'pause'])('a signed command does not outlast a %s', async (how) => {
  const [started, cut] = [Promise.withResolvers(), Promise.withResolvers()]
  const site = await webServer((_, response) => (response.on('close', cut.resolve), started.resolve()))
  const office = await startOffice()
  const roles = await puppets(office)
  const id = await office.brief(await roles.hire('clerk'))
  await (await roles.next('clerk')).finish('shell', { command: `curl ${site.url}`, seconds: 600 })
  await office.idle()
  const signing = office.sign()
  await started.promise
  await (how === 'stop' ? office.api.jobs.stop.mutate({ id }) : office.api.settings.change.mutate({ paused: true }))
  await cut.promise
  expect((await signing).state).not.toBe('waiting')
})
