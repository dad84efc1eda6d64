import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startOffice } from '../../../e2e/office.ts'
import { puppets } from '../../../e2e/puppets.ts'
import { getJob } from '../jobs/jobs.ts'
import { roleNamed } from '../roles/roles.ts'
import { systemPrompt, wakingPrompt } from '../runs/prompt.ts'

async function desk(fields = {}) {
  const office = await startOffice()
  const roles = await puppets(office)
  await roles.hire('web', { project: 'shop', ...fields })
  const begin = async (role = 'web', more?) => {
    const job = getJob(office.inside, await office.brief(role, 'Work', more))
    const run = await roles.next(role)
    const system = systemPrompt({ office: office.inside, role: roleNamed(office.inside, role), job })
    return { ...run, system, prompt: wakingPrompt(run.briefing, false) }
  }
  const notes = async (role?) => (await office.api.memory.list.query({ role })).notes
  return { office, roles, begin, notes }
}

test('a role remembers, the owner corrects, and the next run is told, with the same system prompt', async () => {
  const { office, begin, notes } = await desk()
  const first = await begin()
  const { note } = await first.call('remember', { text: 'Prices include VAT.' })
  await first.call('remember', { text: 'Prices include VAT at 19%.', replaces: note })
  await first.report()
  await office.idle()
  const [seen, ...others] = await notes('web')
  expect([seen.text, seen.byOwner, others]).toEqual(['Prices include VAT at 19%.', false, []])

  await office.api.memory.save.mutate({ role: 'web', seen, text: 'Prices are without VAT.' })
  await expect(office.api.memory.save.mutate({ role: 'web', seen, text: 'Stale' })).rejects.toThrow('has changed since')
  const second = await begin()
  expect(second.prompt).toContain('Prices are without VAT.')
  expect(second.system).toBe(first.system)
  await expect(second.call('remember', { text: 'No.', replaces: seen.name })).rejects.toThrow('The owner wrote')
  expect(await office.api.changes.unexplained.query({ look: true })).toEqual([])
})

test("a large memory stays within its budget, keeps the owner's note, and follows no link", async () => {
  const { office, begin } = await desk()
  await office.api.memory.save.mutate({ role: 'web', text: 'Never say cheap.' })
  const first = await begin()
  const folder = join(office.folder, 'roles/web/memory')
  for (let n = 0; n < 300; n++) writeFileSync(join(folder, `${n}.md`), `Note ${n}. ${'word '.repeat(40)}`)
  writeFileSync(join(office.at.home, 'private.md'), 'private words')
  symlinkSync(join(office.at.home, 'private.md'), join(folder, 'link.md'))
  await first.report()
  const memory = (await begin()).briefing.memory.join('\n')
  expect(memory.length).toBeLessThan(6200)
  expect(memory).toMatch(/Never say cheap.*more notes\.$/s)
  expect(memory).not.toContain('private words')
})

test("a project's instructions and views, and the office's memory, reach its jobs and stay read-only", async () => {
  const { office, roles, begin } = await desk()
  const papers = join(office.at.home, 'papers')
  mkdirSync(papers)
  writeFileSync(join(papers, 'prices.txt'), '€20')
  await office.api.projects.change.mutate({ name: 'shop', instructions: 'Write British English.', views: ['~/papers'] })
  await office.api.memory.save.mutate({ text: 'We close on Mondays.' })
  const run = await begin()
  expect(run.system).toMatch(/We close on Mondays.*Write British English.*papers/s)
  expect(await run.call('read', { path: join(papers, 'prices.txt') })).toEqual({ content: '€20' })
  for (const path of [join(papers, 'prices.txt'), join(office.folder, 'memory/new.md')])
    await expect(run.call('write', { path, content: '' })).rejects.toThrow('outside the folders')

  await roles.hire('scout', { permissions: { free: ['fetch(*)'] } })
  const scout = await begin('scout')
  expect(scout.system).not.toMatch(/Mondays|British/)
  for (const path of [join(papers, 'prices.txt'), join(office.folder, 'roles/web/role.md')])
    await expect(scout.call('read', { path })).rejects.toThrow('outside the folders')
  for (const view of ['~', office.folder])
    await expect(office.api.projects.change.mutate({ name: 'shop', views: [view] })).rejects.toThrow('overlaps')
})

test('a role is told of its skills in a line each, and reads one when it needs it', async () => {
  const { office, roles, begin } = await desk({ skills: ['sums'] })
  const skill = (name) => ({
    path: `${name}/SKILL.md`,
    text: `---\nname: ${name}\ndescription: About ${name}\n---\nStep one.`,
  })
  await office.api.roles.import.mutate({ sources: [skill('sums'), skill('letters')] })
  const run = await begin()
  expect(run.system).toContain('sums: About sums')
  expect(run.system).not.toMatch(/About letters|Step one/)
  expect((await run.call('read', { path: join(office.folder, 'skills/sums/SKILL.md') })).content).toContain('Step one.')
  await roles.hire('clerk')
  expect((await begin('clerk')).briefing.standing.skills).toEqual(['letters: About letters'])
})
