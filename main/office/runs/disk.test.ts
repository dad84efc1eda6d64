import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startOffice } from '../../../e2e/office.ts'
import { puppets } from '../../../e2e/puppets.ts'
import { giveBrief } from '../letters/briefs.ts'

/** Makes every write to the store fail, as a full disk does, until the office has run into that once. */
async function fullUntilNoticed({ store }) {
  const noticed = Promise.withResolvers()
  const errors = vi.spyOn(console, 'error').mockImplementation(noticed.resolve)
  onTestFinished(() => errors.mockRestore())
  store.run('PRAGMA query_only = ON')
  await noticed.promise
  store.run('PRAGMA query_only = OFF')
}

test('a store that cannot be written for a while, as a run starts, ends or is due again, only delays the job', async () => {
  const office = await startOffice()
  const roles = await puppets(office)
  const job = giveBrief(office.inside, await roles.hire('clerk'), { goal: 'Count' })
  await fullUntilNoticed(office.inside)

  const first = await roles.next('clerk')
  first.exit(1)
  await office.inside.store.until(() => office.inside.store.number(`SELECT count(*) FROM waits WHERE open = 1`))
  await fullUntilNoticed(office.inside)

  await (await roles.next('clerk')).report('Seven.')
  await fullUntilNoticed(office.inside)
  await office.idle()
  expect(await office.job(job)).toMatchObject({ state: 'done', runs: 2 })
})

test('a run whose output cannot be kept has still ended well', async () => {
  const office = await startOffice()
  rmSync(join(office.inside.folder.vault, 'output'), { recursive: true })
  const command = `countersign tool ask_owner '{"question":"Which shelf?"}'`
  const file = `---\nname: clerk\nruntime: command\nsandbox: none\ncommand: ${JSON.stringify(command)}\n---`
  const job = await office.brief(await office.hire(file))
  await office.idle()
  expect(await office.job(job)).toMatchObject({ state: 'waiting', runs: 1 })
})

test('verdicts that cannot be recorded are gathered again', async () => {
  const office = await startOffice()
  const roles = await puppets(office)
  const job = await office.brief(await roles.hire('clerk'))
  const { store } = office.inside
  const checking = store.until(() => store.number(`SELECT count(*) FROM jobs WHERE state = 'checking'`))
  const full = checking.then(() => fullUntilNoticed(office.inside))
  await (await roles.next('clerk')).report('Seven.', [{ text: 'There are seven.' }])
  await full
  await office.idle()
  expect(await office.job(job)).toMatchObject({ state: 'done', claims: [{ verdict: 'not-verified' }] })
})
