import { expect, test } from 'vitest'
import { pdf } from '../../../e2e/documents.ts'
import { resultsIn, scriptedModel, use } from '../../../e2e/model.ts'
import { startOffice } from '../../../e2e/office.ts'
import { webServer } from '../../../e2e/servers.ts'

const rivals = ['northmill', 'harbour', 'kiln', 'ember', 'crumb']
const pagesOf = (rival) =>
  ['delivery', 'mixers', 'ovens', 'service', 'terms', 'prices.pdf'].map((page) => `/${rival}/${page}`)

test('five competitors are compared over 30 pages, with every citation checked and no decision', async () => {
  const pages = {}
  for (const [n, path] of rivals.flatMap(pagesOf).entries()) {
    const words = `Offer ${n} costs €${100 + n}`
    const bytes = path.endsWith('.pdf') && (await pdf(words))
    pages[path] = bytes
      ? (_, response) => response.setHeader('content-type', 'application/pdf').end(bytes)
      : `<p>${words}</p>`
  }
  const site = await webServer(pages)
  const model = await scriptedModel((request) => {
    if (request.tools.some(({ name }) => name === 'review')) return [use('review', { ok: true })]
    const [prompt, results] = [JSON.stringify(request.messages[0]), resultsIn(request)]
    const rival = /Read the site of (\w+)/.exec(prompt)?.[1]
    if (rival && results.length === 0) return pagesOf(rival).map((path) => use('fetch', { url: site.url + path }))
    if (rival)
      return [
        use('report', {
          summary: results.map(({ url, content }) => `[“${/Offer.*/.exec(content)[0]}”](${url})`).join(' '),
        }),
      ]
    if (results.length === 0)
      return rivals.map((name) =>
        use('delegate', { goal: `Read the site of ${name}`, format: 'Citations', limits: 'Six pages' }),
      )
    const content = JSON.stringify(results)
      .match(/\[“.*?\)/g)
      .join('\n')
    return [
      use('write', { path: /competitors-[\dT-]+\.md/.exec(prompt)[0], content }),
      use('report', { summary: 'Northmill is the cheapest.' }),
    ]
  })
  const office = await startOffice({ env: model.env })
  await office.api.settings.change.mutate({ paused: true })
  const { job } = await office.api.workflows.start.mutate({
    name: 'competitors',
    answers: { competitors: rivals.join('\n'), aspects: 'prices' },
  })
  // The open web does not include this machine.
  await office.api.roles.permit.mutate({ id: 'deep-researcher', rule: `fetch(${site.host})`, level: 'free' })
  await office.api.settings.change.mutate({ paused: false })
  await office.idle()

  expect(await office.job(job)).toMatchObject({ state: 'done', verdict: 'verified' })
  expect(JSON.stringify((await office.job(job)).claims)).toContain('Fetched 30 citations: each is in its source')
  expect(office.inside.store.number(`SELECT count(*) FROM waits WHERE kind IN ('approval', 'question')`)).toBe(0)
  expect(await office.api.overview.today.query()).toMatchObject({ decide: [], stuck: [] })
})
