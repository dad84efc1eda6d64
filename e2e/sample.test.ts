import { expect, test } from 'vitest'
import { commandFor, startOffice } from './office.ts'

async function tellTheStory(office, goal) {
  const job = await office.brief('web', goal)
  await office.idle()
  await office.sign()
  await office.idle()
  return job
}

async function sendBack(office, job) {
  await office.api.jobs.return.mutate({ id: job, note: 'It is still on the pages.' })
  await office.idle()
  await office.sign()
  await office.idle()
  return office.job(job)
}

test('a change that misses the pages is contradicted, sent back, and then verified', async () => {
  const office = await startOffice({ sample: true })
  const { sampleSite } = await office.api.office.status.query()
  const live = async (path) => (await fetch(sampleSite + path)).text()
  const [draft] = await office.api.drafts.list.query()

  const job = await office.brief('web', draft.brief.goal)
  await office.idle()
  const [approval] = await office.api.approvals.open.query()
  expect(approval).toMatchObject({ state: 'waiting', review: { by: 'proofreader', ok: true } })
  expect(await live('posts/spring-range.html')).toContain('over €50')

  await office.sign()
  await office.idle()
  expect(await live('posts/spring-range.html')).toContain('over €75')
  const { decide } = await office.api.overview.today.query()
  expect(decide).toMatchObject([{ kind: 'contradicted', job }])
  const missed = decide[0].detail.claims[0].details.sources.filter((source) => source.outcome === 'failed')
  expect(missed.map((page) => page.title)).toEqual(['About us', 'Delivery', 'Leasing', 'Spiral mixers', 'Questions'])

  expect(await sendBack(office, job)).toMatchObject({ state: 'done', claims: [{ verdict: 'verified' }] })
  expect(await live('pages/leasing.html')).toContain('over €75')
  expect((await office.api.overview.today.query()).decide).toEqual([])
  expect(await office.api.log.verify.mutate()).toMatchObject({ ok: true })
})

test.for([
  ['with markup and dollar signs', 'Change "free delivery" to "<b>P&P</b> for $1 $&" everywhere'],
  ['that holds the old one', 'Please replace “free delivery” with “free delivery on Fridays”.'],
  ['with no quotation marks', 'replace €1,890 with €1,960 everywhere'],
  ['that is a piece of other words', "Change 'ask' to 'arsk' everywhere"],
])('the story works for a wording %s', async ([, goal]) => {
  const office = await startOffice({ sample: true })
  const job = await tellTheStory(office, goal)
  expect((await office.job(job)).verdict).toBe('contradicted')
  expect((await sendBack(office, job)).verdict).toBe('verified')
})

test('told to work alone, the script hands nothing over', async () => {
  const office = await startOffice({ sample: true })
  await office.brief('web', 'Change "S40" to "S45" everywhere', { shape: 'alone' })
  await office.idle()
  expect(await office.api.approvals.open.query()).toMatchObject([{ why: expect.stringContaining('worked alone') }])
})

test('a wording that is not on the site gets a question, and the answer is used', async () => {
  const office = await startOffice({ sample: true })
  const job = await office.brief('web', 'Change "free beer" to "free tea" everywhere')
  await office.idle()
  const [question] = await office.api.questions.list.query()
  expect(question.question).toContain('“free beer” is nowhere on the site')
  await office.api.questions.answer.mutate({ id: question.id, answer: 'Change "within 30 days" to "within 60 days"' })
  await office.idle()
  await office.sign()
  await office.idle()
  expect((await office.job(job)).verdict).toBe('verified')
})

test('the demo asks before it signs, and publishes nothing on a no', async () => {
  const countersign = commandFor()
  const declined = await countersign.run(['demo'], 'n\n')
  expect(declined.stdout).toContain('Countersign and publish? [y/N]')
  expect(declined.stdout).toContain('Nothing was published')

  const overview = await countersign.json('demo', '--yes', '--from', 'S40', '--to', 'S45')
  expect(overview).toMatchObject({ decide: [], stuck: [], findings: [] })
  expect(overview.done.map((item) => item.kind)).toEqual(['verified', 'verified', 'verified'])
})
