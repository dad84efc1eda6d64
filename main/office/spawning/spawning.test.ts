import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { startOffice } from '../../../e2e/office.ts'
import { puppets } from '../../../e2e/puppets.ts'
import { reviewerOf } from '../approvals/review.ts'
import { dayBudgets } from '../budgets/caps.ts'
import { dayOf } from '../budgets/spend.ts'
import { hasOpenWeb } from '../files/access.ts'
import { levelOf, stricter } from '../permissions/permissions.ts'
import { roleNamed } from '../roles/roles.ts'
import { definitionsFor } from '../tools/definitions.ts'
import { getJob } from '../jobs/jobs.ts'
import { rightsUnder } from './rights.ts'

async function leadAtWork(fields) {
  const office = await startOffice()
  const roles = await puppets(office)
  await roles.hire('lead', fields)
  const job = await office.brief('lead')
  const ids = async () => (await office.api.roles.list.query()).map(({ id }) => id)
  const tools = () =>
    definitionsFor({ office: office.inside, role: roleNamed(office.inside, 'lead'), job: getJob(office.inside, job) })
  return { office, roles, job, ids, tools, lead: await roles.next('lead') }
}

test('a role without the permission is not shown spawn, and cannot use it', async () => {
  const { lead, tools, ids } = await leadAtWork({})
  expect(tools().map(({ name }) => name)).not.toContain('spawn')
  await expect(lead.call('spawn', { template: 'writer' })).rejects.toThrow('no permission to spawn')
  expect(await ids()).toEqual(['lead'])
})

test('a spawned role works in the project where it was placed, within every bound of the permission', async () => {
  const spawns = { most: 2, hours: 5, templates: ['writer'], projects: ['blog'] }
  const { office, roles, lead, tools, job } = await leadAtWork({ project: 'shop', spawns })
  for (const name of ['blog', 'books']) await office.api.projects.add.mutate({ name })
  expect(tools().find(({ name }) => name === 'spawn').inputSchema.properties.template.enum).toEqual(['writer'])

  await expect(lead.call('spawn', { template: 'buyer' })).rejects.toThrow('It may use: writer')
  await expect(lead.call('spawn', { template: 'writer', project: 'books' })).rejects.toThrow('It may use: blog')
  await expect(lead.call('spawn', { template: 'writer', region: 'abroad' })).rejects.toThrow('region "abroad"')
  await expect(lead.call('spawn', { template: 'writer', hours: 6 })).rejects.toThrow('5 hours at most')
  const { role } = await lead.call('spawn', { template: 'writer', project: 'blog' })
  expect(await lead.call('spawn', { template: 'writer', project: 'blog' })).toMatchObject({ role })
  const second = await lead.call('spawn', { template: 'writer' })
  expect(await office.api.roles.get.query({ id: second.role })).toMatchObject({ project: 'shop', reportsTo: 'lead' })
  await expect(lead.call('spawn', { template: 'writer', key: 'third' })).rejects.toThrow('2 spawned roles at a time')

  await lead.finish('handover', { to: role, goal: 'Write a post', wait: true })
  const writer = await roles.next(role)
  expect(writer.briefing.project).toBe('blog')
  await expect(writer.call('spawn', { template: 'writer' })).rejects.toThrow(/may not use spawn|no permission/)
  await writer.report('Written.')
  await (await roles.next('lead')).report()
  await office.idle()
  expect(await office.job(job)).toMatchObject({ state: 'done' })
})

test('it holds what its parent holds now, whatever its template says, and spends from its parent’s day', async () => {
  const permissions = { free: ['fetch(example.com)'] }
  const { office, roles, lead } = await leadAtWork({ permissions, budget: { dayUsd: 3 }, spawns: { dayUsd: 2 } })
  await roles.hire('mighty', { permissions: { free: ['shell', 'fetch(*)'], never: ['feedback'] } })
  const { role: id } = await lead.call('spawn', { template: 'mighty' })
  const rights = async () => (await office.api.roles.get.query({ id })).permissions
  expect(await rights()).toEqual({ free: ['fetch(example.com)'], approval: [], never: ['feedback'] })
  await office.api.roles.permit.mutate({ id: 'lead', rule: 'fetch(example.com)' })
  expect((await rights()).free).toEqual([])

  office.inside.store.insert('spend', { day: dayOf(), role: id, usd: 1.5, tokens: 10 })
  expect(dayBudgets(office.inside, id).slice(0, 2)).toMatchObject([
    { cap: { usd: 2 }, spent: { usd: 1.5 } },
    { account: 'role lead', cap: { usd: 3 }, spent: { usd: 1.5 } },
  ])
})

test('neither reviews the other, even where a file names it', async () => {
  const { office, roles, lead } = await leadAtWork({ duty: 'review', spawns: {} })
  await expect(lead.call('spawn', { template: 'proofreader' })).rejects.toThrow('not in this role')
  const { role } = await lead.call('spawn', { template: 'writer' })
  const reviewer = (id, of?) => reviewerOf(office.inside, roleNamed(office.inside, id), of)?.id
  const file = await office.api.roles.get.query({ id: 'lead' })
  await office.api.roles.save.mutate({ id: 'lead', file: { ...file, reviewer: role } })
  expect([reviewer('lead'), reviewer(role), reviewer(role, 'result')]).toEqual([undefined, undefined, undefined])
  await roles.hire('critic', { duty: 'review' })
  expect([reviewer('lead'), reviewer(role)]).toEqual(['critic', 'critic'])
})

test('when its time is up it leaves, and whoever waits for its job is told', async () => {
  const { office, roles, lead, ids } = await leadAtWork({ spawns: {} })
  const { role } = await lead.call('spawn', { template: 'writer' })
  await lead.finish('handover', { to: role, goal: 'Write', wait: true })
  await roles.next(role)
  office.inside.store.update('spawned', role, { until: new Date(Date.now() + 50).toISOString() })
  const woken = await roles.next('lead')
  expect(woken.briefing.events).toMatchObject([{ kind: 'ended', reason: expect.stringContaining('which is up') }])
  expect(await ids()).toEqual(['lead'])

  expect((await woken.call('spawn', { template: 'writer' })).role).not.toBe(role)
  await office.api.spawning.permit.mutate({ id: 'lead' })
  expect(await ids()).toEqual(['lead'])
})

test('no template gives a spawned role more than its parent', async () => {
  const rules = fc.subarray(['fetch', 'fetch(*)', 'fetch(a.com)', 'shell', 'shell(ls)', 'write', 'write(x)'])
  const rights = fc.record({ permissions: fc.record({ free: rules, approval: rules, never: rules }) })
  const attempt = fc.record({
    ability: fc.constantFrom('fetch', 'shell', 'write', 'edit'),
    subjects: fc.subarray(['a.com', 'ls', 'x']),
    otherwise: fc.constantFrom('free', 'approval'),
  })
  await fc.assert(
    fc.property(rights, rights, attempt, (parent, template, tried) => {
      const child = rightsUnder(parent, template)
      expect(stricter(levelOf(child, tried), levelOf(parent, tried))).toBe(levelOf(child, tried))
      expect(hasOpenWeb(child)).toBe(hasOpenWeb(parent))
    }),
    { seed: 7, numRuns: 500 },
  )
})
