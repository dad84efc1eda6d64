import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { png } from '../../../e2e/documents.ts'
import { gitSite } from '../../../e2e/gitSite.ts'
import { resultsIn, scriptedModel, use } from '../../../e2e/model.ts'
import { needsPrograms } from '../../../e2e/needs.ts'
import { startOffice } from '../../../e2e/office.ts'
import { openScreens, see } from '../../../e2e/screens.ts'
import { wordpressSite } from '../../../e2e/wordpress.ts'

const title = 'How to descale a steam oven'

/** Starts the template, and gives the one card that it comes to. `steps` are the writer's, between research and report. */
async function drafted(connection, address, path, steps) {
  const link = address + path
  const writer = [
    [use('handover', { to: 'keyword-researcher', goal: 'Keywords for: limescale in ovens', wait: true })],
    ...steps,
    [
      use('report', {
        summary: 'It is live.',
        claims: [{ text: `${link} says "${title}"`, check: { kind: 'url', urls: [link], contains: title } }],
      }),
    ],
  ]
  const model = await scriptedModel((request) => {
    expect(resultsIn(request).filter(({ error }) => error)).toEqual([])
    const system = request.system[0].text
    if (system.includes('You review each post')) return [use('review', { ok: true })]
    if (system.includes('as a customer would'))
      return [use('report', { summary: 'Main keyword: descale a steam oven' })]
    return writer.shift()
  })
  const office = await startOffice({ env: model.env })
  await office.api.connections.save.mutate(connection)
  mkdirSync(join(office.folder, 'projects/blog'), { recursive: true })
  writeFileSync(join(office.folder, 'projects/blog/oven.png'), await png(600, 160))
  const answers = { topic: 'Limescale in ovens, for bakers', site: 'site', address }
  const { job } = await office.api.workflows.start.mutate({ name: 'blog-post', answers })
  await office.idle()
  const [card, ...others] = await office.api.approvals.open.query()
  expect(others).toEqual([])
  expect(await office.api.approvals.get.query({ id: card.id })).toMatchObject({
    state: 'waiting',
    review: { by: 'blog-lead', ok: true },
  })
  expect(JSON.stringify(model.requests.at(-2).messages)).toContain('Main keyword')
  expect((await fetch(link)).status).toBe(404)
  const finished = async () => {
    await office.until(async () => (await office.job(job)).state === 'done')
    await office.idle()
    expect(await office.job(job)).toMatchObject({ verdict: 'verified' })
    const { store } = office.inside
    expect(store.number(`SELECT count(*) FROM waits WHERE kind IN ('approval', 'question')`)).toBe(1)
    expect(await office.api.overview.today.query()).toMatchObject({ decide: [], stuck: [] })
  }
  return { office, finished }
}

test('a post is researched, drafted, reviewed, and live on WordPress and verified after one signature', async (context) => {
  const site = await wordpressSite(context)
  const action = {
    kind: 'wordpress.post',
    connection: 'site',
    title,
    slug: 'descale',
    markdown:
      'Limescale blocks the **steam nozzles**.\n\n![A steam oven](oven.png)\n\n## Each month\n\n- Let it cool\n- Rinse twice',
    categories: ['Ovens', 'Care & repair'],
  }
  const { office, finished } = await drafted(site.connection('site'), site.url, '/descale/', [
    [use('wordpress_read', { connection: 'site', of: 'categories' })],
    [use('propose', { action, why: 'Bakers search for it.' })],
  ])
  const { page, goTo, inspect } = await openScreens(context, office)
  await goTo('Approvals')
  const card = page.getByRole('article')
  await see(card.getByRole('heading', { name: 'Each month' })).toBeVisible()
  await see(card.locator('img')).toHaveJSProperty('naturalWidth', 600)
  await see(card).toContainText('Ovens (new), Care & repair')
  await inspect('wordpress-post')
  await office.sign()
  await finished()
  expect(await site.list('posts&slug=descale')).toMatchObject([{ status: 'publish', categories: { length: 2 } }])
})

test('the same on a site that is deployed from git, with no shell and no credentials in any role', async (context) => {
  needsPrograms('git')(context)
  const site = await gitSite({ 'index.html': '<ul></ul>' })
  const action = { kind: 'git.push', connection: 'site', repo: 'site', branch: 'main', message: 'Add a post' }
  const { office, finished } = await drafted(
    { name: 'site', kind: 'git', settings: { url: site.origin } },
    site.url,
    '/posts/descale.html',
    [
      [use('git_update', { connection: 'site', repo: 'site' })],
      [
        use('write', { path: 'site/posts/descale.html', content: `<h1>${title}</h1>` }),
        use('edit', {
          path: 'site/index.html',
          old: '<ul>',
          new: '<ul><li><a href="posts/descale.html">Descaling</a>',
        }),
      ],
      [use('propose', { action, why: 'Bakers search for it.' })],
    ],
  )
  await office.sign()
  await finished()
  expect(site.show('index.html')).toContain('Descaling')
})
