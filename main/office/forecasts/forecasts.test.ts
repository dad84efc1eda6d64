import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { linkedOffices } from '../../../e2e/links.ts'
import { commandFor, startOffice } from '../../../e2e/office.ts'
import { prices } from '../../../e2e/prices.ts'
import { puppets } from '../../../e2e/puppets.ts'
import { webServer } from '../../../e2e/servers.ts'
import { getJob } from '../jobs/jobs.ts'
import { roleNamed } from '../roles/roles.ts'
import { inMs } from '../store/store.ts'
import { definitionsFor } from '../tools/definitions.ts'

async function analyst(fields = {}) {
  const office = await startOffice()
  const roles = await puppets(office)
  await roles.hire('analyst', fields)
  await office.brief('analyst')
  const run = await roles.next('analyst')
  const forecast = async (content, path = 'prices.csv') => {
    await run.call('write', { path, content })
    return run.call('forecast', { path, horizon: 6 })
  }
  return { office, roles, run, forecast }
}

test('any role may forecast, and only one whose work speaks of it is told of the tools', async () => {
  const { office, run, forecast } = await analyst()
  const { model, device, series } = await forecast(prices(240))
  expect({ model, device }).toEqual({ model: 'statistical', device: 'cpu' })
  expect(series[0].points[0].at).toBe('2026-03-12T00:00:00Z')
  expect(series[0].assessment).toContain('simple guess')
  await expect(forecast(prices(3))).rejects.toThrow('too short')
  await expect(run.call('forecast', { path: '../../../.countersign/door.json', horizon: 1 })).rejects.toThrow(
    'cannot read',
  )

  const toolsFor = async (goal) => {
    const job = getJob(office.inside, await office.brief('analyst', goal))
    return definitionsFor({ office: office.inside, role: roleNamed(office.inside, 'analyst'), job })
      .map(({ name }) => name)
      .filter((name) => ['forecast', 'download', 'suggest'].includes(name))
  }
  expect(await toolsFor('Tidy up')).toEqual([])
  expect(await toolsFor('Forecast the sales')).toEqual(['forecast', 'download', 'suggest'])
})

test('a forecast is scored as its real figures arrive, and never on those of another series', async () => {
  const { office, forecast } = await analyst()
  const [{ forecast: id, points }] = (await forecast(prices(240))).series
  const kept = () => office.api.forecasts.get.query({ id })

  await forecast(prices(246, { level: 500 }))
  expect((await kept()).score).toBe(null)

  await forecast(prices(242), 'renamed.csv')
  expect((await kept()).score).toMatchObject({ figures: 2, steps: 6 })
  const [latest] = (await forecast(prices(250))).series
  const real = prices(246)
    .split('\n')
    .slice(-6)
    .map((row) => Number(row.split(',')[1]))
  const { score, actuals } = await kept()
  expect(actuals).toEqual(real)
  expect(score.error).toBeCloseTo(real.reduce((sum, one, step) => sum + Math.abs(one - points[step].value), 0) / 6)
  expect(score.insideBand).toBe(real.filter((one, step) => points[step].low <= one && one <= points[step].high).length)
  expect(latest.earlierForecasts).toMatchObject({ forecasts: 2, figures: 12 })
  expect(await office.api.forecasts.list.query()).toHaveLength(2)
})

test('a suggestion starts nothing, is renewed and not repeated, and stays dismissed', async () => {
  const { office, run, forecast } = await analyst()
  const [{ forecast: id }] = (await forecast(prices(240))).series
  const entry = { forecast: id, action: 'Fire the kiln at 18:00', why: 'Cheapest hour', until: inMs(3_600_000) }
  await expect(run.call('suggest', { ...entry, until: '2020-01-01' })).rejects.toThrow('lies ahead')
  await expect(run.call('suggest', { ...entry, forecast: 'made-up' })).rejects.toThrow('There is no forecast')
  const { suggestion } = await run.call('suggest', entry)
  const [{ forecast: next }] = (await forecast(prices(241))).series
  expect(await run.call('suggest', { ...entry, forecast: next, why: 'Still so' })).toEqual({
    suggestion,
    standing: 'open',
  })

  const { json } = commandFor(office.at)
  expect(await json('catalogue', 'list')).toMatchObject([
    { id: suggestion, why: 'Still so', forecast: next, job: null },
  ])
  await json('catalogue', 'dismiss', suggestion)
  expect(await run.call('suggest', { ...entry, forecast: next })).toEqual({ suggestion, standing: 'dismissed' })
  expect(await office.api.jobs.list.query({})).toHaveLength(1)

  const other = await run.call('suggest', { ...entry, forecast: next, action: 'Buy clay' })
  office.inside.store.update('suggestions', other.suggestion, { until: inMs(-1) })
  expect((await office.api.catalogue.list.query()).map(({ standing }) => standing)).toEqual(['dismissed', 'expired'])
})

test('a download is allowed no further than a fetch and a write', async () => {
  const feed = await webServer({ '/prices': prices(10) })
  const unlisted = await webServer({ '/prices': prices(10) })
  const permissions = { free: [`fetch(${feed.host})`], approval: ['write(asked.csv)'], never: ['write(kept.csv)'] }
  const { office, run } = await analyst({ permissions })
  const file = (name) => join(office.folder, 'roles/analyst/work', name)
  const save = (path, url = `${feed.url}/prices`) => run.call('download', { url, path })
  await save('prices.csv')
  await expect(save('prices.csv', `${feed.url}/gone`)).rejects.toThrow('answered 404')
  expect(readFileSync(file('prices.csv'), 'utf8')).toBe(prices(10))
  await expect(save('kept.csv')).rejects.toThrow('may never write')
  await expect(save('other.csv', `${unlisted.url}/prices`)).rejects.toThrow('private address')
  expect(await save('asked.csv')).toHaveProperty('approval')
  expect(existsSync(file('asked.csv'))).toBe(false)
  expect(unlisted.requests).toEqual([])
})

test('an export keeps a name as text and a negative figure as a number', async () => {
  const office = await startOffice()
  const file = join(office.at.home, 'cash.csv')
  writeFileSync(file, prices(100, { column: '=cash', level: -100 }))
  const [{ id }] = await office.api.forecasts.make.mutate({ file, horizon: 1 })
  expect(await office.api.forecasts.csv.query({ id })).toMatch(/\r\n'=cash,2026-03-06T04:00:00Z,-\d/)
})

test("the owner's own file goes to a machine of theirs that lends forecasting, unless they keep it here", async () => {
  const { home } = await linkedOffices({ offer: { arms: ['forecast'] } })
  const file = join(home.at.home, 'prices.csv')
  writeFileSync(file, prices(100))
  const ranOn = async (on?) => {
    const [{ id }] = await home.api.forecasts.make.mutate({ file, horizon: 2, on })
    return (await home.api.forecasts.get.query({ id })).ran.machine
  }
  expect([await ranOn(), await ranOn('here')]).toEqual(['gpu', undefined])
})

test('a rolling list with no dates is never scored, and does not fill the screen', async () => {
  const { office, forecast } = await analyst()
  for (let hour = 0; hour < 5; hour++) {
    const [made] = (await forecast(JSON.stringify(Array.from({ length: 20 }, (_, step) => (hour + step) ** 2)))).series
    expect(made.earlierForecasts).toBeUndefined()
  }
  expect(await office.api.forecasts.list.query()).toHaveLength(3)
})
