import { expect, test } from 'vitest'
import { lastWords, resultsIn, scriptedModel, use } from './model.ts'
import { startOffice } from './office.ts'

const [OLD, NEW] = ['free delivery over €50', 'free delivery over €75']

/** One turn for each `yield`, which returns the results of that turn's calls. */
function* web() {
  const [readme] = yield [use('read', { path: 'README.md' })]
  for (const under of ['posts', '.']) {
    const [{ hits }] = yield [use('search', { under, text: OLD })]
    const paths = hits.map((hit) => hit.path)
    yield paths.map((path) => use('edit', { path, old: OLD, new: NEW }))
    yield [use('handover', { to: 'proofreader', goal: 'Proofread these', context: paths, wait: true })]
    yield [use('propose', { action: { kind: 'files.publish', connection: 'site', paths }, why: 'The new wording.' })]
    const check = {
      kind: 'url',
      urls: [/http:\S+\//.exec(readme.content)[0]],
      wholeSite: true,
      absent: OLD,
      replacedBy: NEW,
    }
    yield [use('report', { summary: 'Done.', claims: [{ text: `Replaced "${OLD}" with "${NEW}" everywhere`, check }] })]
  }
}

test('the sample story passes with claude-api roles', async () => {
  const author = web()
  const model = await scriptedModel((request) => {
    if (request.tools.some((tool) => tool.name === 'review')) return [use('review', { ok: true })]
    if (request.system[0].text.includes('Your role: Proofreader')) return [use('report', { summary: 'It reads well.' })]
    return author.next(resultsIn(request)).value
  })
  const office = await startOffice({ env: model.env, sample: 'claude-api' })
  const [draft] = await office.api.drafts.list.query()
  const { job } = await office.api.jobs.brief.mutate({ role: 'web', brief: draft.brief })
  await office.idle()
  await office.sign()
  await office.idle()
  expect(await office.job(job)).toMatchObject({ state: 'done', claims: [{ verdict: 'contradicted' }] })

  const sent = model.requests.length
  await office.api.jobs.return.mutate({ id: job, note: 'You missed some.' })
  await office.idle()
  expect(lastWords(model.requests[sent])).toMatch(/You missed some.*pages\/leasing\.html/)
  await office.sign()
  await office.idle()
  expect(await office.job(job)).toMatchObject({ state: 'done', claims: [{ verdict: 'verified' }] })
  expect(model.requests.flatMap(resultsIn).filter((result) => result.error)).toEqual([])
})
