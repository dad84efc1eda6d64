import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { keepHabits } from '../main/office/overview/habits.ts'
import { desk } from './desk.ts'
import { openScreens, see } from './screens.ts'
import { webServer } from './servers.ts'

const exists = (path) => ({ check: { kind: 'file', paths: [path] } })

test('a busy morning stays short, and the owner deals with it from Today', async (context) => {
  const site = await webServer({ '/mixers': '<title>Spiral mixers</title>The S40 costs €1,890 plus VAT.' })
  const { office, roles, write, report, today } = await desk({ sites: [site] })
  const knowledge = join(office.folder, 'projects/knowledge')
  write({ 'a.md': 'A' })
  write({ 'discounts.md': 'Give at most 10% off.\n' }, knowledge)
  await today()
  await roles.hire('overview', { duty: 'overview' })
  for (let n = 1; n <= 8; n++) await report([exists('a.md')], { goal: `Answer customer ${n}` })
  await report([{ text: 'Northmill is the cheapest' }], { goal: 'Compare suppliers' })
  const check = { kind: 'url', urls: [`${site.url}/mixers`], contains: 'The S40 costs €1,960' }
  const price = await report([{ text: 'The new price is live', check }], { goal: 'Raise the price' })
  write({ 'discounts.md': 'Give at most 60% off.\n' }, knowledge)

  const { page, button, link, dialog, field, region, inspect } = await openScreens(context, office)
  await see(region('Done')).toContainText('The S40 costs €1,890 plus VAT')
  await see(region('Done').getByRole('listitem', { name: /^Answer customer/ })).toHaveCount(5)
  await field('Your question').fill('Is the new price live?')
  await button('Ask').click()
  await (
    await roles.next('overview')
  ).finish('conclude', { text: 'No. The page still has the old price.', jobs: [price.id] })
  await see(region('Ask Overview')).toContainText('Contradicted')
  await see(region('Also noticed')).toContainText('discounts.md')
  await inspect('today-busy')
  await button('Show 3 more verified jobs').click()
  await see(region('Done').getByRole('listitem', { name: /^Answer customer/ })).toHaveCount(8)

  await button('See the change').click()
  await see(dialog).toContainText('60')
  await inspect('today-change')
  await button('Put it back').click()
  await see(dialog).toBeHidden()
  await see(button('That was me')).toBeHidden()
  expect(readFileSync(join(knowledge, 'discounts.md'), 'utf8')).toContain('10%')
  write({ 'discounts.md': 'Give at most 15% off.\n' }, knowledge)
  await today()
  await button('That was me').click()
  await see(region('Also noticed')).not.toContainText('discounts.md')

  await button('Daily reports').click()
  await field('Write it at').selectOption('06:00')
  await see(field('Write it at')).toHaveValue('6')
  await office.api.settings.change.mutate({ paused: true })
  keepHabits(office.inside, { reportedAt: '2020-01-01T00:00:00.000Z' })
  await dialog.getByText('Today', { exact: true }).click()
  await inspect('today-reports')
  const [download] = await Promise.all([page.waitForEvent('download'), button('Save as Markdown').click()])
  expect(readFileSync(await download.path(), 'utf8')).toContain('## You decide')
  await page.keyboard.press('Escape')
  await office.api.settings.change.mutate({ paused: false })

  await button('Send back to Web').click()
  const { briefing } = await roles.next('web')
  expect(briefing.events).toMatchObject([
    { kind: 'returned', claims: [{ evidence: expect.stringContaining('€1,890') }] },
  ])

  await link('Narrow its permissions').first().click()
  await see(page.getByText('8 of 10 claims held')).toBeVisible()
  await inspect('role-record')
  await button('Write a brief').click()
  await field('Goal').fill(`Change "€1,890" to "€1,960" everywhere on ${site.url}.`)
  await button('Check that “€1,890” is gone from every page').click()
  await inspect('brief-suggested')
  await button('Send to Web').click()
  await see(dialog).toBeHidden()
  const [briefed] = await office.api.jobs.list.query({})
  expect(briefed.request.checks).toEqual([
    { kind: 'url', urls: [site.url], wholeSite: true, absent: '€1,890', replacedBy: '€1,960' },
  ])
}, 120_000)
