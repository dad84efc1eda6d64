import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { lastWords, resultsIn, say, scriptedModel, use } from '../../../e2e/model.ts'
import { startOffice } from '../../../e2e/office.ts'
import { puppets } from '../../../e2e/puppets.ts'

const task = (goal, more = {}) => ({ goal, format: 'One line.', limits: 'Be brief.', ...more })
const report = (summary = 'Done.') => [use('report', { summary })]
const goalOf = ({ messages }) => /^# Your job.*\n(.*)/m.exec(messages[0].content.at(-1).text)[1]
const turnOf = ({ messages }) => messages.filter((message) => message.role === 'assistant').length

async function officeWith(script, fields = '') {
  const model = await scriptedModel(script)
  const office = await startOffice({ env: model.env })
  await office.hire(`---\nname: lead\n${fields}\n---\nYou lead.`)
  return { office, requests: model.requests }
}

test("helpers start fresh, run side by side, spend their parent's budget, and return only their results", async () => {
  const all = Promise.withResolvers()
  let arrived = 0
  const { office, requests } = await officeWith(async (request) => {
    const goal = goalOf(request)
    if (goal === 'Lead')
      return turnOf(request) === 0
        ? [say('My private plan.'), ...['A', 'B', 'C'].map((part) => use('delegate', task(part, { model: 'haiku' })))]
        : report()
    if (turnOf(request) > 0) return report(`Result of ${goal}`)
    if (++arrived === 3) all.resolve()
    await all.promise
    return [say('A long line of thought.'), use('search', {})]
  })
  const job = await office.brief('lead', 'Lead')
  await office.idle()

  const helper = requests.find((request) => goalOf(request) === 'A')
  expect(helper).toMatchObject({ model: 'claude-haiku-5-5', system: [{ text: expect.stringContaining('You lead.') }] })
  expect(JSON.stringify(helper.messages)).not.toMatch(/private plan|Lead/)
  expect(helper.tools.map((tool) => tool.name)).not.toEqual(
    expect.arrayContaining([expect.stringMatching(/propose|handover|ask_owner/)]),
  )
  expect(resultsIn(requests.at(-1))).toEqual(['A', 'B', 'C'].map((part) => ({ result: `Result of ${part}` })))
  expect(JSON.stringify(requests.at(-1).messages)).not.toContain('line of thought')
  expect(await office.api.work.timeline.query({ id: job })).toMatchObject({
    standing: 'done',
    jobs: 4,
    spend: { tokens: 8 * 120 },
  })
  expect(office.inside.store.number('SELECT count(DISTINCT run) FROM usage')).toBe(1)
})

test('parents that wait at the limit give up their places, and the depth is bounded', async () => {
  const { office, requests } = await officeWith((request) => {
    const goal = goalOf(request)
    return turnOf(request) === 0 ? [1, 2].map((part) => use('delegate', task(`${goal}.${part}`))) : report()
  })
  await office.api.settings.change.mutate({ maxSubagents: 1 })
  const job = await office.brief('lead', '0')
  await office.idle()
  const { stages } = await office.api.work.timeline.query({ id: job })
  expect(stages.map((stage) => stage.state)).toEqual(Array.from({ length: 1 + 2 + 4 + 8 }, () => 'done'))
  expect(resultsIn(requests.findLast((request) => goalOf(request) === '0.1.1.1'))[0].error).toContain('3 levels deep')
})

test("helpers that together cross the run's cap are all stopped with their parent", async () => {
  const { office, requests } = await officeWith(
    (request) => ({
      content: goalOf(request) === 'Lead' ? ['A', 'B'].map((part) => use('delegate', task(part))) : [use('search', {})],
      usage: { input_tokens: 9980 },
    }),
    'budget: { runTokens: 50000 }',
  )
  const job = await office.brief('lead', 'Lead')
  await office.idle()
  expect(requests).toHaveLength(5)
  expect((await office.api.work.timeline.query({ id: job })).stages.map((stage) => stage.state)).toEqual([
    'failed',
    'stopped',
    'stopped',
  ])
})

async function leadOfPuppets(fields = {}, brief = {}) {
  const office = await startOffice()
  const roles = await puppets(office)
  const job = await office.brief(await roles.hire('lead', fields), 'Lead', brief)
  return { office, roles, job, lead: await roles.next('lead') }
}

test("a helper holds at most its parent's permissions, shows under its role, and stops with its parent", async () => {
  const { office, roles, job, lead } = await leadOfPuppets(
    { permissions: { never: ['read(secret.txt)'], approval: ['edit'] } },
    { tools: ['read', 'edit', 'delegate'] },
  )
  await expect(lead.call('delegate', { goal: 'Count' })).rejects.toThrow(/format: missing.*limits: missing/)
  await expect(lead.call('delegate', task('Count', { runtime: 'script' }))).rejects.toThrow(
    'cannot be given the runtime',
  )
  const asked = lead.call('delegate', task('Count')).catch(() => {})
  const helper = await roles.next('lead')
  expect(helper.briefing).toMatchObject({ kind: 'subagent', goal: 'Count', events: [] })
  await expect(helper.call('read', { path: 'secret.txt' })).rejects.toThrow('may never')
  await expect(helper.call('write', { path: 'a.txt', content: '' })).rejects.toThrow('may not use write')
  await expect(helper.call('edit', { path: 'a.txt', old: 'a', new: 'b' })).rejects.toThrow('a helper cannot wait')
  expect(await office.api.work.subagents.query()).toMatchObject([{ role: 'lead', title: 'Count', state: 'working' }])

  await office.api.jobs.stop.mutate({ id: job })
  await Promise.all([office.idle(), asked])
  expect((await office.job(helper.briefing.job)).state).toBe('stopped')
})

test('a helper can be given another runtime and a skill', async () => {
  const model = await scriptedModel((request) =>
    turnOf(request) === 0
      ? [use('read', { path: /^- (.*SKILL\.md)$/m.exec(lastWords(request))[1] })]
      : report(resultsIn(request)[0].content),
  )
  const office = await startOffice({ env: model.env })
  mkdirSync(join(office.inside.folder.skills, 'counting'))
  writeFileSync(join(office.inside.folder.skills, 'counting/SKILL.md'), 'Count in dozens.')
  const roles = await puppets(office)
  await office.brief(await roles.hire('lead'))
  const lead = await roles.next('lead')
  await expect(lead.call('delegate', task('Count', { skills: ['weighing'] }))).rejects.toThrow('no skill "weighing"')
  expect(await lead.call('delegate', task('Count', { runtime: 'claude-api', skills: ['counting'] }))).toEqual({
    result: 'Count in dozens.',
  })
})

test('a parent that is tried again gets the result of a helper that had finished, and its other helpers end with it', async () => {
  const { office, roles, lead } = await leadOfPuppets()
  const counted = lead.call('delegate', task('Count'))
  await (await roles.next('lead')).report('Seven.')
  expect(await counted).toEqual({ result: 'Seven.' })
  void lead.call('delegate', task('Weigh')).catch(() => {})
  const weigher = await roles.next('lead')
  lead.exit(1)
  expect(await (await roles.next('lead')).call('delegate', task('Count'))).toEqual({ result: 'Seven.' })
  expect((await office.job(weigher.briefing.job)).state).toBe('stopped')
})

test.for([
  ['alone', []],
  ['helpers', ['delegate', 'handover']],
  ['team', ['delegate', 'team', 'handover']],
  ['roles', ['handover']],
])('the shape "%s" decides whom a role may bring in', async ([shape, expected]) => {
  const { office, requests } = await officeWith(() => report())
  await office.brief('lead', 'Lead', { shape })
  await office.idle()
  expect(
    requests[0].tools.map((tool) => tool.name).filter((name) => ['delegate', 'team', 'handover'].includes(name)),
  ).toEqual(expected)
})

test('members share a list in which each task and each file has one holder, and message each other in mid-run', async () => {
  const { office, roles, job, lead } = await leadOfPuppets({}, { shape: 'team' })
  const members = ['ann', 'bob'].map((name) => ({ name, part: 'Write' }))
  await expect(
    lead.call('team', { goal: 'Guide', members, tasks: [{ id: 'a', text: 'A', after: ['a'] }] }),
  ).rejects.toThrow('not on the list before it')
  const outcome = lead.call('team', {
    goal: 'Guide',
    members,
    tasks: [
      { id: 'intro', text: 'Introduce', paths: ['intro.md'] },
      { id: 'polish', text: 'Polish the introduction', paths: ['intro.md'] },
      { id: 'body', text: 'Write the body' },
      { id: 'index', text: 'Index it', after: ['polish', 'body'] },
    ],
  })
  const [ann, bob] = (await Promise.all([roles.next('lead'), roles.next('lead')])).toSorted((a, b) =>
    a.briefing.title.localeCompare(b.briefing.title),
  )
  const next = async (member, result?) => (await member.call('next_task', { result })).task

  await expect(ann.call('write', { path: 'intro.md', content: 'Hi' })).rejects.toThrow('Claim a task')
  expect(await next(ann)).toMatchObject({ id: 'intro' })
  expect(await next(bob)).toMatchObject({ id: 'body' })
  await expect(bob.call('write', { path: 'intro.md', content: 'Mine' })).rejects.toThrow('the task "intro"')
  await bob.call('write', { path: 'body.md', content: 'Text' })
  await expect(ann.call('write', { path: 'body.md', content: 'Mine' })).rejects.toThrow('the task "body"')

  await bob.call('message', { to: 'Ann', text: 'Say "guide", not "manual".' })
  expect((await bob.call('search', {})).messages).toBeUndefined()
  expect((await ann.call('search', {})).messages).toMatchObject([{ from: 'bob', text: 'Say "guide", not "manual".' }])

  expect(await next(ann, 'Introduced')).toMatchObject({ id: 'polish' })
  const waiting = next(bob, 'Written')
  // A member that leaves gives its task back.
  await ann.report('I must go.')
  expect(await waiting).toMatchObject({ id: 'polish' })
  expect(await next(bob, 'Polished')).toMatchObject({
    id: 'index',
    after: [{ result: 'Polished' }, { result: 'Written' }],
  })
  expect(await next(bob, 'Indexed')).toBeNull()
  await bob.report('All done.')

  expect(await outcome).toMatchObject({
    members: [{ name: 'ann' }, { name: 'bob', result: 'All done.' }],
    tasks: [{ result: 'Introduced' }, {}, {}, { result: 'Indexed' }],
  })
  await lead.report()
  await office.idle()
  expect((await office.api.work.timeline.query({ id: job })).tasks.map((one) => one.holder)).toEqual([
    'ann',
    'bob',
    'bob',
    'bob',
  ])
})

test('five members that race for twenty tasks do each exactly once', async () => {
  const claimed = []
  const { office } = await officeWith((request) => {
    if (goalOf(request) === 'Lead') {
      const members = [1, 2, 3, 4, 5].map((number) => ({ name: `m${number}`, part: 'Work' }))
      const tasks = Array.from({ length: 20 }, (_, id) => ({
        id: `t${id}`,
        text: 'Work',
        after: id >= 10 ? [`t${id - 10}`] : [],
      }))
      return turnOf(request) === 0 ? [use('team', { goal: 'Race', members, tasks })] : report()
    }
    expect(lastWords(request)).not.toContain('Nobody reads')
    const [{ task: held } = {}] = resultsIn(request)
    if (held) claimed.push(held.id)
    return held === null ? report() : [use('next_task', held ? { result: 'Done' } : {})]
  })
  await office.api.settings.change.mutate({ maxSubagents: 3 })
  const job = await office.brief('lead', 'Lead', { shape: 'team' })
  await office.idle()
  expect((await office.job(job)).state).toBe('done')
  expect([claimed.length, new Set(claimed).size]).toEqual([20, 20])
})

test('a role that may never have helpers cannot start a team of them', async () => {
  const { lead } = await leadOfPuppets({ disallowedTools: ['Task'] }, { shape: 'team' })
  const members = ['ann', 'bob'].map((name) => ({ name, part: 'Write' }))
  // The list is faulty too, so that no team starts either way.
  const tasks = [{ id: 'a', text: 'A', after: ['b'] }]
  await expect(lead.call('team', { goal: 'Guide', members, tasks })).rejects.toThrow('may never team')
})

test("while its helpers' provider is down a job waits with no process, and does not run into its time limit", async () => {
  let down = true
  const { office } = await officeWith((request) => {
    if (goalOf(request) !== 'Lead') return down ? { status: 503, headers: { 'x-should-retry': 'false' } } : report()
    return turnOf(request) === 0 ? ['A', 'B', 'C', 'D'].map((part) => use('delegate', task(part))) : report()
  })
  const job = await office.brief('lead', 'Lead')
  await office.until(async () => (await office.api.breakers.list.query()).length > 0)
  expect(await office.api.office.idle.query({ timeoutMs: 15_000 })).toBe(true)
  expect(await office.job(job)).toMatchObject({ state: 'waiting', reason: expect.stringContaining('seems to be down') })

  down = false
  await office.api.breakers.reset.mutate({ id: 'provider claude-api' })
  await office.idle()
  expect((await office.job(job)).state).toBe('done')
})
