import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { inMs } from '../main/office/store/store.ts'
import { startOffice } from './office.ts'
import { prices } from './prices.ts'
import { puppets } from './puppets.ts'
import { openScreens, see } from './screens.ts'
import { webServer } from './servers.ts'

async function choose(page, button, name, text) {
  const choosing = page.waitForEvent('filechooser')
  await button.click()
  await (await choosing).setFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) })
}

test('the owner forecasts a file, answers what it leaves open, and exports the result', async (context) => {
  const office = await startOffice()
  const { page, goTo, button, field, region, dialog, inspect } = await openScreens(context, office)
  await goTo('Forecasts')
  await see(page.getByText('Drop a file of figures here')).toBeVisible()
  await inspect('forecasts-empty')

  const days = Array.from({ length: 120 }, (_, day) => new Date(Date.UTC(2026, 0, 1 + day)).toISOString().slice(0, 10))
  const rows = days.flatMap((date, day) => [`${date},${20 + (day % 7) * 3 + day / 10}`, `${date},${(day * day) % 5}`])
  await choose(page, button('Choose a file'), 'orders.csv', ['Date,Orders', ...rows].join('\n'))
  await see(dialog.getByRole('alert')).toContainText(/several figures for one date.*“Add them up”/)
  await inspect('forecasts-reading')
  await field('Several rows for one date').selectOption('Add them up')
  await dialog.getByRole('button', { name: 'Forecast' }).click()

  await see(region('Chart')).toContainText('Last figure')
  await see(region('Has it been right before?')).toContainText('Simple guess: as 7 days before')
  await see(region('What ran it')).toContainText('Statistical model, on the processor')
  await button('Next 12 days').click()
  await page.getByRole('menuitem', { name: 'Next 4 days' }).click()
  await see(button('Next 4 days')).toBeVisible()
  const saving = page.waitForEvent('download')
  await button('Export CSV').click()
  expect(
    readFileSync(await (await saving).path(), 'utf8')
      .trim()
      .split('\r\n')
      .slice(1),
  ).toEqual([1, 2, 3, 4].map((day) => expect.stringContaining(`Orders,2026-05-0${day},`)))
  await button('See each one').click()
  await see(dialog.getByRole('row')).toHaveCount(13)
})

test('the owner turns one suggestion into a brief and dismisses another', async (context) => {
  const office = await startOffice()
  const roles = await puppets(office)
  for (const name of ['analyst', 'buyer']) await roles.hire(name)
  await office.brief('analyst')
  const run = await roles.next('analyst')
  const forecastOf = async (hours) => {
    await run.call('write', { path: 'prices.csv', content: prices(hours) })
    return (await run.call('forecast', { path: 'prices.csv', horizon: 24 })).series[0].forecast
  }
  const entry = { forecast: await forecastOf(400), until: inMs(86_400_000), role: 'buyer' }
  await run.call('suggest', {
    ...entry,
    action: 'Fire the kiln at 18:00',
    why: 'The cheapest hour of the day, by the whole band.',
    effect: 'About €14 saved',
  })
  await run.call('suggest', {
    ...entry,
    action: 'Charge the van overnight',
    why: 'Prices rise again by morning.',
    cost: '€6',
  })
  await forecastOf(410)

  const { page, goTo, button, region, dialog, inspect } = await openScreens(context, office)
  await goTo('Forecasts')
  await see(region('Chart')).toContainText('Last figure')
  await see(region('Action catalogue')).toContainText('of 10 in range')
  await see(page.getByRole('navigation')).toContainText('2 suggested')
  await inspect('forecasts')
  await button('Dismiss: Charge the van overnight').click()
  await see(region('Action catalogue')).not.toContainText('Charge the van')
  await button('Draft a brief: Fire the kiln at 18:00').click()
  await dialog.locator('[type=submit]').click()
  expect((await roles.next('buyer')).briefing.goal).toContain('Fire the kiln at 18:00')
  await see(region('Action catalogue')).toContainText('Working')
  await region('Action catalogue').getByRole('link', { name: 'price' }).click()
  await see(page.getByText('This is an earlier forecast')).toBeVisible()
})

test('TimesFM is fetched only on the owner’s word, with progress, and carries on after a pause', async (context) => {
  const ranges = []
  const hub = await webServer((request, response) => {
    ranges.push(request.headers.range)
    if (ranges.length === 1) response.writeHead(200).write(Buffer.alloc(19_000_000))
    else response.writeHead(503).end()
  })
  const office = await startOffice({ env: { HF_ENDPOINT: hub.url } })
  const { page, goTo, button, dialog } = await openScreens(context, office)
  await goTo('Forecasts')
  const download = async () => {
    await button('Get TimesFM, Google’s model').click()
    await dialog.getByRole('button', { name: 'Download it' }).click()
  }
  await see(button('Get TimesFM, Google’s model')).toBeVisible()
  expect(ranges).toEqual([])
  await download()
  await see(page.getByText('Getting TimesFM: 2%')).toBeVisible()
  await button('Pause').click()
  await download()
  await see(page.getByRole('alert')).toContainText('answered 503')
  expect(ranges).toEqual(['bytes=0-', expect.stringMatching(/^bytes=1\d{7}-$/)])
})
