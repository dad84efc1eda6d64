import Database from 'better-sqlite3'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { desk } from '../../../e2e/desk.ts'
import { commandFor, scratchFolder } from '../../../e2e/office.ts'
import { webServer } from '../../../e2e/servers.ts'
import { dayOf } from '../budgets/spend.ts'
import { inMs } from '../store/store.ts'
import { nextReportAt } from './daily.ts'
import { raiseFinding } from './findings.ts'
import { keepHabits } from './habits.ts'

const daysAgo = (days) => inMs(-days * 24 * 3_600_000)
const ofKind = ({ findings }, kind) => findings.filter((finding) => finding.kind === kind)

test('one morning: a half-made correction, an unrestricted role, a changed file and a complete rollout', async () => {
  const routes = ['/', '/about', '/delivery', '/leasing', '/mixers', '/questions']
  const posts = ['/posts/spring', '/posts/steel']
  const [old, fresh] = ['We deliver within ten days.', 'We deliver within five days.']
  const menu = [...routes, ...posts].map((path) => `<a href="${path}">.</a>`).join('')
  const pagesWith = (textOf) =>
    Object.fromEntries([...routes, ...posts].map((path) => [path, `${menu}<p>${textOf(path)}</p>`]))
  const half = await webServer(pagesWith((path) => (posts.includes(path) ? fresh : path === '/' ? 'Welcome' : old)))
  const whole = await webServer(pagesWith((path) => (['/delivery', '/questions'].includes(path) ? fresh : 'Welcome')))
  const { office, write, report, today } = await desk({ sites: [half, whole] })
  const everywhere = (site) => ({ kind: 'url', urls: [site.url], wholeSite: true, absent: old, replacedBy: fresh })
  const knowledge = join(office.folder, 'projects/knowledge')
  write({ 'discounts.md': 'At most 10%.' }, knowledge)
  await today()

  const corrected = await report([{ text: `Replaced “${old}” with “${fresh}” everywhere`, check: everywhere(half) }])
  const rollout = await report([
    { text: 'All six routes are live', check: { kind: 'url', urls: routes.map((path) => whole.url + path) } },
    { text: `“${old}” has zero hits on the site, and “${fresh}” appears twice`, check: everywhere(whole) },
  ])
  write({ 'discounts.md': 'At most 60%.' }, knowledge)

  const countersign = commandFor(office.at)
  const { decide, done, findings } = await countersign.json('overview')
  expect(decide).toMatchObject([{ kind: 'contradicted', job: corrected.id }])
  expect(decide[0].text).toContain(
    `Not so in 5 of 8 pages: ${routes
      .slice(1)
      .map((path) => half.url + path)
      .join(', ')} (`,
  )
  expect(done).toMatchObject([{ kind: 'verified', job: rollout.id }])
  expect(findings).toMatchObject([
    { kind: 'unexplained-change', text: expect.stringContaining('discounts.md') },
    { kind: 'unrestricted', role: 'web' },
  ])

  await countersign.json('overview', 'clear', findings[0].key)
  expect((await today()).findings).toMatchObject([{ kind: 'unrestricted' }])
  expect(await countersign.run(['overview', 'clear', findings[0].key])).toMatchObject({ code: 1 })
})

test('the open web is a finding only beside private data or a free shell', async () => {
  const { office, write, today } = await desk()
  const hire = (name, free) => office.hire(`---\nname: ${name}\npermissions: { free: [${free}] }\n---`)
  await hire('research', 'fetch(*)')
  await hire('wild', 'fetch(*), shell')
  const found = async () => (await today()).findings.map(({ kind, role }) => `${role} ${kind}`)
  expect(await found()).toEqual(['web unrestricted', 'wild unrestricted'])
  const own = scratchFolder()
  write({ 'customers.csv': 'Anna' }, own)
  await office.brief('research', 'Look them up', { context: [join(own, 'customers.csv')] })
  expect(await found()).toContain('research open-web')
})

test('the house notices an unreviewed send, doubled work, what lies too long, and unusual spend', async () => {
  const { office, write, send, finish, today } = await desk()
  const { store } = office.inside
  await office.api.connections.save.mutate({ name: 'site', kind: 'folder', settings: { path: scratchFolder() } })
  write({ 'a.html': 'A' })
  await finish((await send({ kind: 'files.publish', connection: 'site', paths: ['a.html'] })).job, [])
  await office.api.settings.change.mutate({ paused: true })
  for (const goal of ['Order flour', 'order  flour.', 'Order sugar']) await office.brief('web', goal)
  store.insert('letters', {
    id: 'l',
    kind: 'message',
    sender: 'owner',
    recipient: 'web',
    body: { text: 'Hello' },
    at: daysAgo(4),
  })
  for (const [days, usd] of [
    [4, 0.5],
    [3, 0.5],
    [2, 0.5],
    [0, 9],
  ])
    store.insert('spend', { day: dayOf(new Date(daysAgo(days))), role: 'web', usd, tokens: 1000 })
  const sugar = store.get(`SELECT id FROM jobs ORDER BY seq DESC`).id
  store.insert('log', { at: daysAgo(2), actor: 'office', kind: 'run', text: 'Long ago', job: sugar, hash: '' })

  expect((await office.api.overview.today.query()).findings.slice(1).map(({ text }) => text)).toEqual([
    'Web spent $9.00 today. Its usual day is $0.50.',
    expect.stringMatching(/^1 action went out unreviewed/),
    '2 open jobs have the same goal: “Order flour” (Web).',
    'Web has 1 job that did not move for over a day: “Order sugar”.',
    'Web has 1 letter unread for over 3 days. It reads them at its next job.',
  ])
  const [spend] = ofKind(await today(), 'spend')
  await office.api.overview.clear.mutate({ key: spend.key })
  expect(ofKind(await today(), 'spend')).toEqual([])
})

test('a line of the log that another program changes is found', async () => {
  const { office, today } = await desk()
  expect(ofKind(await today(), 'log-broken')).toEqual([])
  const outside = new Database(office.inside.folder.store)
  outside.exec(`DROP TRIGGER log_no_update; UPDATE log SET text = 'Nothing happened' WHERE seq = 1`)
  outside.close()
  expect(ofKind(await today(), 'log-broken')).toMatchObject([{ text: expect.stringContaining('line 1') }])
})

test('a finding is raised once, also after the owner has cleared it', async () => {
  const { office, today } = await desk()
  const raise = () => raiseFinding(office.inside, { key: 'stock', kind: 'observer', text: 'Flour is low.' })
  expect([raise(), raise()]).toEqual([true, false])
  await office.api.overview.clear.mutate({ key: 'stock' })
  expect(raise()).toBe(false)
  expect(ofKind(await today(), 'observer')).toEqual([])
})

test('Today reaches back to the owner’s last look, problems first, and folds what is verified', async () => {
  const { office, write, report, today } = await desk()
  write({ 'a.md': 'A' })
  const unverified = await report([])
  for (let n = 0; n < 12; n++) await report([{ check: { kind: 'file', paths: ['a.md'] } }])
  office.inside.store.run('UPDATE jobs SET endedAt = ?', daysAgo(10))
  keepHabits(office.inside, { lookedAt: daysAgo(11) })
  expect((await today()).done[0]).toMatchObject({ job: unverified.id, seen: false })

  const { stdout } = await commandFor(office.at).run(['overview'])
  expect(stdout.match(/is verified/g)).toHaveLength(10)
  expect(stdout).toContain('2 more jobs, each verified')
  expect((await today()).done).toEqual([])
})

test('after days asleep there is one daily report, rechecked first, in which a title stays text', async () => {
  const { office, write, report } = await desk()
  write({ 'a.md': 'A' })
  await report([{ check: { kind: 'file', paths: ['a.md'] } }], { title: '![x](https://a.example)' })
  write({ 'a.md': '' })
  keepHabits(office.inside, { reportedAt: daysAgo(3) })
  const reports = await office.until(async () => {
    const kept = await office.api.overview.reports.query({})
    return kept.length > 0 && kept
  })
  expect(reports).toMatchObject([{ headline: 'One job was reported done, but is not.' }])
  expect(reports[0].markdown).toContain('## You decide\n\n- Web: “!\\[x\\](https://a.example)” was reported done')
  expect(await office.api.overview.unseenReport.query()).toEqual(reports[0])
  await office.api.overview.looked.mutate()
  expect(await office.api.overview.unseenReport.query()).toBeNull()
  expect(await commandFor(office.at).json('overview', 'reports')).toHaveLength(1)
})

test('the next report is at the owner’s hour, today or tomorrow', () => {
  const after = (hour) => nextReportAt(new Date(2027, 2, 9, hour).toISOString(), 8)
  expect([after(7), after(8), after(23)]).toEqual([9, 10, 10].map((day) => new Date(2027, 2, day, 8)))
})
