import { expect, test } from 'vitest'
import { scriptedModel, use } from './model.ts'
import { startOffice } from './office.ts'
import { puppets } from './puppets.ts'
import { openScreens, see } from './screens.ts'

test('an owner briefs a role to work with helpers, follows the chain, and reassigns, stops and retries a job', async (context) => {
  const office = await startOffice()
  const roles = await puppets(office)
  for (const name of ['research', 'purchasing', 'stock']) await roles.hire(name)
  const { page, button, dialog, field, region, goTo, inspect } = await openScreens(context, office)
  await goTo('Work')
  await see(page.getByText('No work yet')).toBeVisible()
  await goTo('Team')
  await button('New brief').click()
  await field('Give it to').selectOption('research')
  await field('Goal').fill('Find a proofer')
  await see(dialog.getByText('What exactly should Research do')).toBeVisible()
  await dialog.getByRole('radio', { name: /With helpers/ }).check()
  await dialog.getByRole('checkbox', { name: /side by side/ }).check()
  await see(dialog.getByText('have not yet run cleanly twice')).toBeVisible()
  await inspect('brief-shape')
  await dialog.getByRole('button', { name: 'Send to Research' }).click()

  const research = await roles.next('research')
  const helped = research.call('delegate', { goal: 'Read the prices', format: 'A line', limits: 'None' })
  const helper = await roles.next('research')
  await see(region('Org chart').getByText('Helper: Read the prices')).toBeVisible()
  await inspect('team-helpers')
  await helper.report('Northmill is the cheapest.')
  await helped
  await research.finish('handover', { to: 'purchasing', goal: 'Ask Northmill for a firm offer', wait: true })
  await roles.next('purchasing')

  await goTo('Work')
  await see(region('Timeline').getByText("Waits for Purchasing's report.")).toBeVisible()
  await inspect('work')
  const stage = (who) => region('Timeline').getByRole('listitem').filter({ hasText: who })
  await stage('Research to Purchasing').getByRole('button', { name: 'Give to another role' }).click()
  await page.getByRole('menuitem', { name: 'Stock' }).click()
  await roles.next('stock')
  await stage('You to Research').getByRole('button', { name: 'Stop' }).click()
  await see(stage('Research to Stock').getByText('You stopped it.')).toBeVisible()
  await button('Send back to Research').click()
  await dialog.getByRole('button', { name: 'Send back to Research' }).click()
  expect((await roles.next('research')).briefing.events.at(-1)).toMatchObject({ kind: 'returned' })
})

test('an owner saves a schedule, changes it, starts a template, and sees what was spent', async (context) => {
  const model = await scriptedModel(({ tools }) => ({
    content: [
      tools.some((tool) => tool.name === 'review') ? use('review', { ok: true }) : use('report', { summary: 'Done.' }),
    ],
    usage: { input_tokens: 200_000 },
  }))
  const office = await startOffice({ env: model.env })
  await office.hire('---\nname: stock\n---')
  const { page, button, dialog, field, region, goTo, inspect } = await openScreens(context, office)
  const tab = (name) => page.getByRole('tab', { name }).click()
  await goTo('Work')
  await tab('Triggers')
  await button('New trigger').click()
  await field('Goal').fill('Count the stock')
  await field('When').fill('now and then')
  await see(dialog.getByText('is no schedule that will come round')).toBeVisible()
  await field('When').fill('on the 1st of every month at 7:30')
  await see(dialog.getByText(/^Next: /)).toBeVisible()
  await inspect('brief-trigger')
  await dialog.getByRole('button', { name: 'Save the trigger' }).click()
  await button('Run now').click()
  await see(region('Triggers').getByRole('link', { name: /last ran/ })).toBeVisible()
  await button('Change').click()
  await field('Start').selectOption('webhook')
  await dialog.getByRole('button', { name: 'Save the trigger' }).click()
  await page.getByText('How to call it').click()
  await see(region('Triggers').getByText(/^[0-9a-f]{48}$/)).toBeVisible()
  await inspect('triggers')
  expect(await office.api.triggers.list.query()).toHaveLength(1)
  expect(await office.api.drafts.list.query()).toEqual([])

  await tab('Templates')
  await inspect('templates')
  await page.getByRole('button', { name: /Set up: Deep research/ }).click()
  await field('What do you want to know?').fill('Which carrier is the cheapest?')
  await dialog.getByRole('button', { name: 'Start' }).click()
  await see(region('Timeline').getByText('You to Deep researcher')).toBeVisible()
  await office.idle()
  await tab('Spending')
  await see(region('Spending').getByRole('link', { name: 'Count the stock' })).toBeVisible()
  await inspect('spending')
})
