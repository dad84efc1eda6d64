import { readFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { account, imapServer } from './dovecot.ts'
import { gate, mail } from './gate.ts'
import { referenceServer } from './mcp.ts'
import { scratchFolder } from './office.ts'
import { openScreens, see } from './screens.ts'
import { webServer } from './servers.ts'

test('the owner grants a connection, gives its mail to a role, and frees the tools that only read', async (context) => {
  const imap = await imapServer(context)
  const { office, roles, smtp, connect } = await gate()
  await roles.hire('web', { project: 'site' })
  await connect('mail', 'email', { ...smtp.settings, ...imap.settings }, account.pass)
  const { page, button, dialog, field, goTo, inspect } = await openScreens(context, office)
  await goTo('Connections')

  await button('Choose who').click()
  await field('Every role').uncheck()
  await field('Sales').check()
  await inspect('connection-grants')
  await button('Save').click()
  await see(page.getByRole('listitem', { name: 'mail' })).toContainText('Used bySales.')

  await button('Add a rule').click()
  await field('Give it to').selectOption('sales')
  await field('Only if the subject has').fill('oven')
  await field('What to do with it').fill('Draft an answer from our price list.')
  await inspect('connection-rule')
  await button('Add the rule').click()
  await see(dialog).toBeHidden()
  await imap.receive()
  expect((await roles.next('sales')).briefing.goal).toBe('Draft an answer from our price list.')

  await button('Add a connection').click()
  await page.getByRole('menuitem', { name: 'MCP server' }).click()
  await field('Provider').selectOption('google-drive')
  await see(field('Client ID')).toBeVisible()
  await inspect('connection-preset')
  await field('Provider').selectOption('')
  await field('Or a command').fill(referenceServer('filesystem', scratchFolder()))
  await button('Add the connection').click()
  await button('Choose tools').click()
  await see(field('read_text_file')).not.toBeChecked()
  await inspect('connection-tools')
  await button('Tick those').click()
  await button('Save').click()
  await see(page.getByText('read freely')).toBeVisible()
  const { readOnly } = (await office.api.connections.list.query()).find(({ kind }) => kind === 'mcp').settings
  expect(readOnly).toContain('read_text_file')
  expect(readOnly).not.toContain('write_file')
  await inspect('connections-in-use')

  await button('Remove the rule for Sales').click()
  await see(page.getByText('It starts no work.')).toBeVisible()
})

test('the queue shows a payment with its amount, hidden characters and questions, and exports the record', async (context) => {
  const { office, roles, connect, work } = await gate()
  const paid = []
  const bank = await webServer(
    async (request, response) => (paid.push(await text(request)), response.end('{"id":"pay_1"}')),
  )
  await connect('bank', 'http', { url: bank.url, amounts: 'cents' })
  await roles.hire('reviewer', { duty: 'review' }, (run) =>
    run.finish('review', { ok: true, checked: ['The amount matches the invoice', 'No other customer’s details'] }),
  )
  const run = await work()
  const body = { amount: 128_400, currency: 'eur', payee: 'Northmill Steel', reference: 'Invoice 2291, oven trays' }
  const payment = { kind: 'http.request', connection: 'bank', method: 'POST', path: '/payments', body }
  await run.call('propose', { action: payment, why: 'Their invoice is due on Friday.' })
  const sly = 'Dear Ms Okafor,\n\nPlease open invoice\u202efdp.exe at [bank.example](https://other.example).'
  await run.call('propose', { action: mail({ text: sly }), why: 'She asked for it.' })
  await run.finish('ask_owner', { question: 'May I offer 5% off for two ovens?', options: ['Yes', 'No'] })
  await office.idle()
  const { page, button, field, region, goTo, inspect } = await openScreens(context, office)
  await page.clock.install()
  await goTo('Approvals')

  await see(region('The action')).toContainText('€1,284.00')
  await see(region('The action')).toContainText('The amount matches the invoice')
  await inspect('approval-payment')
  await page.keyboard.press('e')
  await field('Amount').fill('120000')
  await page.keyboard.press('Control+Enter')
  await see(region('The action')).toContainText('€1,200.00')
  await button('Countersign and send').click()
  await page.clock.fastForward(6000)
  await see(region('The action')).toContainText('Receipt')
  expect(paid).toEqual([JSON.stringify({ ...body, amount: 120_000 })])

  await page.getByRole('link', { name: 'May I offer' }).click()
  await see(region('The question')).toBeVisible()
  await inspect('approval-question')
  await button('Yes').click()
  await page.getByRole('link', { name: 'Next approval' }).click()
  await see(region('The action')).toContainText('invoice‹U+202E›fdp.exe')
  await see(region('The action')).toContainText('leads to other.example')
  await inspect('approval-warnings')
  expect(await office.api.questions.list.query()).toEqual([])

  const download = page.waitForEvent('download')
  await button('Export as CSV').click()
  expect(readFileSync(await (await download).path(), 'utf8')).toMatch(/128400.*120000.*pay_1/s)
})
