import { expect, test } from 'vitest'
import { startOffice } from '../../../e2e/office.ts'
import { puppets } from '../../../e2e/puppets.ts'
import { callTool } from '../tools/call.ts'
import { addStep, turnsOf } from '../runs/steps.ts'

async function officeOf(names, fields = {}) {
  const office = await startOffice()
  const roles = await puppets(office)
  for (const name of names) await roles.hire(name, fields)
  return { office, roles }
}

test('a job that is given to another role while its result is under review goes on, and that review ends', async () => {
  const { office, roles } = await officeOf(['ann', 'bob'])
  await roles.hire('critic', { duty: 'review' })
  const job = await office.brief('ann', 'Count', { review: true })
  await (await roles.next('ann')).report('Six.')
  const { briefing } = await roles.next('critic')
  await office.api.jobs.reassign.mutate({ id: job, to: 'bob' })
  expect((await office.job(briefing.job)).state).toBe('stopped')

  await (await roles.next('bob')).report('Seven.')
  await (await roles.next('critic')).finish('review', { ok: true })
  await office.idle()
  expect(await office.job(job)).toMatchObject({ state: 'done', summary: 'Seven.' })
})

test('the failed job of a role that has left can be given to another', async () => {
  const { office, roles } = await officeOf(['ann', 'bob'])
  const job = await office.brief('ann')
  ;(await roles.next('ann')).exit()
  await office.idle()
  await office.api.roles.remove.mutate({ id: 'ann' })
  await expect(office.api.jobs.return.mutate({ id: job, note: 'Again' })).rejects.toThrow('has left the office')
  await office.api.jobs.reassign.mutate({ id: job, to: 'bob' })
  expect((await roles.next('bob')).briefing.job).toBe(job)
})

test("a run that has passed its job on gets none of the new holder's messages, and adds nothing to its history", async () => {
  const { office, roles } = await officeOf(['ann', 'bob'])
  await office.api.letters.say.mutate({ role: 'bob', text: 'For you alone.' })
  const job = await office.brief('ann')
  const run = office.inside.runs.byToken((await roles.next('ann')).token)
  const { result } = await callTool(office.inside, run, 'handover', { to: 'bob', goal: 'Yours', pass: true })
  addStep(office.inside, run, { kind: 'turn', turn: { role: 'user', content: 'Last words' } })
  expect([result.messages, turnsOf(office.inside, job)]).toEqual([undefined, []])
  expect((await roles.next('bob')).briefing.messages).toMatchObject([{ text: 'For you alone.' }])
})

test('passing a job on hands over the files that its holder made, and not those of a colleague', async () => {
  const { office, roles } = await officeOf(['maker', 'ann', 'bob'], { project: 'shop' })
  await office.brief('maker', 'Write the prices')
  const maker = await roles.next('maker')
  await maker.call('write', { path: 'prices.md', content: '€20' })
  await maker.report()
  await office.brief('ann', 'Write the terms')
  const ann = await roles.next('ann')
  await ann.call('write', { path: 'terms.md', content: 'None' })
  await ann.call('handover', { to: 'bob', goal: 'Change both', context: ['prices.md', 'terms.md'], pass: true })

  const bob = await roles.next('bob')
  await bob.call('write', { path: 'terms.md', content: 'Some' })
  await expect(bob.call('write', { path: 'prices.md', content: '€2' })).rejects.toThrow('has not handed it over')
})
