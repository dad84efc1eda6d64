import { expect, test } from 'vitest'
import { desk, verdicts } from '../../../e2e/desk.ts'
import { scratchFolder } from '../../../e2e/office.ts'
import { mailServer, webServer } from '../../../e2e/servers.ts'

const [V, N, C] = ['verified', 'not-verified', 'contradicted']

async function shop(pages) {
  const site = await webServer(pages)
  const at = await desk({ sites: [site] })
  await at.office.api.connections.save.mutate({ name: 'site', kind: 'folder', settings: { path: scratchFolder() } })
  at.write({ 'prices.html': 'The mixer costs €25' })
  const price = {
    text: 'Published “The mixer costs €25” on /prices',
    check: { kind: 'url', urls: [`${site.url}/prices`], contains: 'The mixer costs €25' },
  }
  return { ...at, price, publish: { kind: 'files.publish', connection: 'site', paths: ['prices.html'] } }
}

test('"the customer was refunded", with a check that some file exists, is not verified', async () => {
  const { write, report } = await desk()
  write({ 'refund.txt': 'Refunded' })
  const job = await report([{ text: 'The customer was refunded', check: { kind: 'file', paths: ['refund.txt'] } }])
  expect(job).toMatchObject({
    verdict: N,
    claims: [{ evidence: expect.stringContaining('names nothing that it covers') }],
  })
})

test('a report with no claims is not verified, and the owner’s checks run whatever it says', async () => {
  const { report } = await desk()
  expect(await report(undefined)).toMatchObject({ state: 'done', verdict: N, claims: [] })
  const job = await report([{ text: 'All is well' }], { checks: [{ kind: 'file', paths: ['plan.md'] }] })
  expect(job.claims).toMatchObject([
    { text: 'All is well', verdict: N },
    { source: 'brief', verdict: C },
  ])
})

test('a summary that says "sent" with no receipt gets a claim of the office’s', async () => {
  const { write, report } = await desk()
  write({ 'quote.md': 'Dear Anna' })
  const after = async (summary) =>
    (await report([{ check: { kind: 'file', paths: ['quote.md'] } }], { summary })).claims.slice(1)
  expect(await after('Wrote the quote. I sent it to Anna.')).toMatchObject([
    { source: 'office', text: 'I sent it to Anna.', verdict: N },
  ])
  expect(await after('Newsletter published')).toHaveLength(1)
  expect(
    await after('Nothing was sent. It is ready to be published. Used the list that Anna sent us. Sent you a note.'),
  ).toEqual([])
})

test('a receipt verifies what went to whom, in its own chain only', async () => {
  const { office, send, finish, check } = await desk()
  await office.api.connections.save.mutate({ name: 'mail', kind: 'email', settings: (await mailServer()).settings })
  const { job, approval } = await send({
    kind: 'email.send',
    connection: 'mail',
    to: ['anna@linden.example'],
    subject: 'Quote',
    text: 'Hello',
  })
  const texts = [
    'Sent the offer to anna@linden.example',
    'Sent the offer to bob@linden.example',
    'anna@linden.example has paid',
  ]
  const { claims } = await finish(
    job,
    texts.map((text) => ({ text, check: { kind: 'action', approval } })),
    'Sent the offer.',
  )
  expect(verdicts(claims)).toEqual([V, N, N])
  expect(verdicts(await check({ kind: 'action', approval }))).toEqual([N])
})

test('author and reviewer agree, but the live page is stale until the deploy is through', async () => {
  const pages = { '/prices': '<h1>Prices</h1><p>The mixer costs €20</p>' }
  const { office, roles, send, finish, price, publish, today } = await shop(pages)
  await roles.hire('proofreader', { duty: 'review' }, (run) => run.finish('review', { ok: true }))
  const { job } = await send(publish)
  const [stale] = (await finish(job, [price])).claims
  expect(stale).toMatchObject({
    verdict: C,
    evidence: expect.stringMatching(/The mixer costs €20.*being tried again/s),
  })
  expect((await today()).decide).toMatchObject([{ kind: C, text: expect.stringContaining('being tried again') }])

  pages['/prices'] = 'The mixer costs €25'
  await office.until(async () => (await office.job(job)).verdict === V)
  expect((await office.job(job)).claims).toMatchObject([{ retryAt: null, withdrawn: { verdict: C } }])
  expect((await today()).decide).toEqual([])
})

test('trying again ends ten minutes after the send', async () => {
  const { office, send, finish, price, publish } = await shop({ '/prices': 'Old' })
  const { job } = await send(publish)
  await finish(job, [price])
  office.inside.store.run(`UPDATE approvals SET endedAt = '2020-01-01'`)
  office.inside.store.run(`UPDATE claims SET retryAt = '2020-01-01'`)
  await office.until(async () => !(await office.job(job)).claims[0].retryAt)
  expect((await office.job(job)).verdict).toBe(C)
})

test('a live page was not "published" by work that sent nothing', async () => {
  const { report, price } = await shop({ '/prices': 'The mixer costs €25' })
  expect((await report([price])).claims).toMatchObject([
    { verdict: N, retryAt: null, evidence: expect.stringContaining('no receipt') },
  ])
})

test('a recheck withdraws a verdict only when the office sees something else', async () => {
  const pages = { '/prices': 'The mixer costs €25' }
  const { office, report, price, today } = await shop(pages)
  const { id } = await report([{ check: price.check }])
  const recheck = async (page) => {
    pages['/prices'] = page
    await office.api.overview.recheck.mutate({})
    return (await office.job(id)).claims[0]
  }
  expect(await recheck('New look! The mixer costs €25')).toMatchObject({ verdict: V, withdrawn: null })
  const down = await recheck((_, response) => response.writeHead(502).end())
  expect(down).toMatchObject({ verdict: V, withdrawn: null, evidence: expect.stringContaining('could not run') })
  expect(await recheck('The mixer costs €30')).toMatchObject({ verdict: C, withdrawn: { verdict: V } })
  expect((await today()).decide).toMatchObject([{ job: id, text: expect.stringContaining('withdrawn') }])

  await office.api.jobs.dismiss.mutate({ id })
  await recheck('The mixer costs €31')
  expect((await today()).decide).toEqual([])
  expect((await office.log(id)).filter((line) => line.kind === 'withdrawn-verdict')).toHaveLength(1)
  expect(await office.api.overview.record.query({ role: 'web' })).toEqual({ [V]: 0, [N]: 0, [C]: 1 })
})
