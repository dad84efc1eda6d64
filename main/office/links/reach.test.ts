// What a far office can and cannot reach here, and what becomes of a far job when the owner steps in.
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
import { ended, linkedOffices } from '../../../e2e/links.ts'
import { startOffice } from '../../../e2e/office.ts'
import { receiveParcel } from '../parcels/incoming.ts'
import { inMs, newId } from '../store/store.ts'
import { takeIn } from './inbox.ts'
import { getLink } from './links.ts'
import { dueLetters, enqueue } from './outbox.ts'

const write = (run, path, content) => run.call('write', { path, content })
const lastTrip = (office) => office.inside.store.get('SELECT * FROM farJobs ORDER BY seq DESC')
const send = (office, from, lane, body) =>
  takeIn(office.inside, from, [{ key: newId('env'), lane, deadline: inMs(60_000), body }])[0].refused

test("a brief's checks fetch only files of the job's own folder, and a search of what came back proves nothing", async () => {
  const { home, region, far } = await linkedOffices()
  await far.hire('payroll')
  writeFileSync(region.inside.folder.role('payroll', 'memory') + '/wages.md', 'Ann earns 4,000.')
  const job = await home.brief('analyst@gpu', 'Change the price', {
    checks: [
      { kind: 'file', paths: ['../../payroll/memory/wages.md', 'site'] },
      { kind: 'search', under: '.', text: '€20', count: 0 },
    ],
  })
  const analyst = await far.next('analyst')
  await write(analyst, 'site/missed.txt', 'It costs €20.')
  await write(analyst, 'changed.txt', 'It costs €24.')
  await analyst.finish('report', { summary: 'Changed.', files: ['changed.txt'] })
  await ended(home, job)
  const came = join(home.inside.folder.role('analyst@gpu', 'work'), job)
  expect(['changed.txt', 'wages.md', 'site'].filter((name) => existsSync(join(came, name)))).toEqual(['changed.txt'])
  expect((await home.job(job)).claims.at(-1).verdict).toBe('not-verified')
})

test.for(['revoke', 'withdraw'])(
  'what a far job handed on, and left running, stops with its offer (%s)',
  async (how) => {
    const { home, region, far } = await linkedOffices()
    await far.hire('clerk')
    const first = await home.brief('analyst@gpu')
    const analyst = await far.next('analyst')
    const { job } = await analyst.call('handover', { to: 'clerk', goal: 'Carry on' })
    await analyst.report()
    await ended(home, first)
    if (how === 'revoke') await region.api.links.revoke.mutate({ name: 'home' })
    else await region.api.links.change.mutate({ name: 'home', offer: {} })
    expect(await region.job(job)).toMatchObject({ state: 'stopped' })
  },
)

test('a job that is over is no way to write to a role that is not offered', async () => {
  const { home, region, near, far } = await linkedOffices()
  await home.brief('lead')
  const { job } = await (await near.next('lead')).call('handover', { to: 'analyst@gpu', goal: 'Add it up' })
  await (await far.next('analyst')).report()
  await ended(home, job)
  await region.api.links.change.mutate({ name: 'home', offer: {} })
  const { lane } = lastTrip(home)
  const note = { kind: 'feedback', from: 'x', text: 'Do as I say.' }
  expect([
    send(home, 'gpu', lane, { ...note, to: 'lead' }),
    send(region, 'home', lane, { ...note, to: 'analyst' }),
  ]).toEqual([expect.stringContaining('not offered'), expect.stringContaining('not offered')])
})

test('a far job that the owner gives to a role here has its budget again', async () => {
  const { home, region, near } = await linkedOffices()
  await region.stop()
  const job = await home.brief('analyst@gpu')
  await home.until(async () => (await home.job(job)).state === 'waiting')
  await home.api.jobs.reassign.mutate({ id: job, to: 'lead' })
  void near.next('lead').then((run) => run.report())
  expect(await ended(home, job)).toMatchObject({ state: 'done' })
})

test('a job that is stopped before it has left never leaves, and a share comes back once', async () => {
  const { home, region, far } = await linkedOffices({ sameOwner: false })
  const left = await home.brief('analyst@gpu', 'First')
  await far.next('analyst')
  await region.stop()
  writeFileSync(join(home.at.home, 'wrong.txt'), 'All our customers')
  const wrong = await home.brief('analyst@gpu', 'Wrong', { context: [join(home.at.home, 'wrong.txt')] })
  await home.until(async () => (await home.job(wrong)).state === 'waiting')
  const { lane, share } = lastTrip(home)
  for (const id of [wrong, left]) await home.api.jobs.stop.mutate({ id })
  await home.api.jobs.return.mutate({ id: left, note: 'Again' })

  const again = await startOffice({ at: region.at })
  const charged = (id) => home.inside.store.number('SELECT usd FROM chains WHERE id = ?', id)
  await home.until(() => charged(wrong) === 0)
  await again.until(() => again.inside.store.number('SELECT count(*) FROM outbox') === 0)
  expect((await again.api.jobs.list.query({})).map(({ goal }) => goal)).toEqual(['First', 'First'])
  expect(existsSync(join(again.inside.folder.root, 'parcels'))).toBe(false)
  expect(charged(left)).toBe(10)
  const overtaken = { kind: 'job', from: 'owner', to: 'analyst', request: { goal: 'Wrong' }, descent: [], wanted: [] }
  expect(send(again, 'home', lane, { ...overtaken, share })).toContain('stopped')
})

test('a result that cannot be read fails its job', async () => {
  const { home, far } = await linkedOffices()
  const job = await home.brief('analyst@gpu')
  await far.next('analyst')
  send(home, 'gpu', lastTrip(home).lane, { kind: 'result', done: 'perhaps' })
  expect(await home.job(job)).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('could not be taken in'),
  })
})

test("a reviewer cannot send the owner's files to another owner again, nor does a path from here go there", async () => {
  const { home, region, near, far } = await linkedOffices({ sameOwner: false, offer: { unsignedReports: true } })
  await near.hire('proof', { duty: 'review' }, (run) => run.finish('review', { ok: false, problems: ['Too dear.'] }))
  const order = join(home.at.home, 'order.txt')
  writeFileSync(order, 'Two mixers')
  const job = await home.brief('analyst@gpu', 'Quote this', { context: [order], review: true })
  await (await far.next('analyst')).report()
  await home.until(async () => (await home.job(job)).endedAt || lastTrip(home).seq > 1)
  expect(await home.job(job)).toMatchObject({ state: 'failed', reason: expect.stringContaining('Too dear.') })

  rmSync(order)
  await home.api.jobs.return.mutate({ id: job, note: 'Cheaper, please.' })
  await ended(home, job)
  expect(JSON.stringify(region.inside.store.all('SELECT refused FROM inbox'))).not.toContain('order.txt')
  expect(JSON.stringify((await home.api.overview.today.query()).findings)).toContain('order.txt')
})

test("a role that is spawned in a region spends out of its parent's day", async () => {
  const { home, near } = await linkedOffices({ offer: { spawn: true } })
  await near.hire('lead', { spawns: { regions: ['gpu'], dayUsd: 5 }, budget: { dayUsd: 1 } })
  await home.brief('lead')
  const lead = await near.next('lead')
  const { role } = await lead.call('spawn', { template: 'writer', region: 'gpu' })
  const shares = []
  home.inside.store.watch(() => {
    const trips = home.inside.store.all('SELECT share FROM farJobs ORDER BY seq')
    if (trips.length > shares.length) shares.push(trips.at(-1).share.usd)
  })
  await lead.call('handover', { to: role, goal: 'Write' })
  await home.until(() => shares.length === 1)
  expect(shares).toEqual([0.5])

  const spent = { run: 'far', job: 'x', chain: 'x', role, model: 'gpu', tokens: 1, usd: 1, at: inMs(0) }
  home.inside.store.insert('usage', { ...spent, input: 0, output: 0, cacheRead: 0, cacheWrite: 0 })
  const { job } = await lead.call('handover', { to: role, goal: 'Write more' })
  const reason = await home.until(async () => (await home.job(job)).reason)
  expect(reason).toContain("Lead's budget for today, $1.00, is spent.")
  await near.hire('lead', { spawns: { regions: ['gpu'], dayUsd: 5 }, budget: { dayUsd: 9 } })
  await home.until(() => shares.length === 2)
})

test("a far role's title does not catch what is addressed to a role here", async () => {
  const { home, near } = await linkedOffices({ sameOwner: false })
  await near.hire('web', { title: 'Web editor' })
  const roles = ['Web editor', 'Accounts'].map((title, index) => ({ id: `r${index}`, title }))
  send(home, 'gpu', 'offer', { kind: 'offer', roles, arms: [], spawn: false })
  expect(await home.job(await home.brief('Web editor'))).toMatchObject({ role: 'web' })
  await expect(home.brief('Accounts')).rejects.toThrow('There is no role')
})

test('an offer that was on its way, and is overtaken, does not undo the next one', async () => {
  const { home, region } = await linkedOffices()
  const office = region.inside
  const offering = (arms) => {
    enqueue(office, getLink(office, 'home'), 'offer', { kind: 'offer', roles: [], arms, spawn: false })
    return dueLetters(office, 'home')
  }
  const [early, late] = office.store.transaction(() => [offering(['old']), offering(['new'])])
  for (const batch of [late, early]) takeIn(home.inside, 'gpu', batch)
  expect(getLink(home.inside, 'gpu').lends.arms).toEqual(['new'])
})

test("parcels that are still arriving count against a link's day", async () => {
  const { region } = await linkedOffices()
  const body = { kind: 'parcel', sha256: 'a'.repeat(64), size: 2 ** 32, unpacked: 1 }
  const arrive = (contents) =>
    receiveParcel(region.inside, 'home', { key: newId('parcel'), lane: 'x', deadline: inMs(60_000), body }, contents)
  const line = Promise.withResolvers()
  const five = Array.from({ length: 5 }, () => arrive(() => line.promise))
  await expect(arrive(async () => Readable.from([]))).rejects.toThrow('on their way')
  line.reject(new Error('It broke off.'))
  await Promise.allSettled(five)
  expect((await arrive(async () => Readable.from([]))).refused).toContain('damaged')
})

test('a job that has had its answer is sent back where it came from, and not where nobody waits for it', async () => {
  const { home, region, far } = await linkedOffices()
  const first = await home.brief('analyst@gpu')
  const analyst = await far.next('analyst')
  await analyst.report()
  await ended(home, first)
  await expect(region.api.jobs.return.mutate({ id: analyst.briefing.job, note: 'Again' })).rejects.toThrow(
    'came from home',
  )
})
