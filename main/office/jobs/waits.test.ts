import { expect, test } from 'vitest'
import { startOffice } from '../../../e2e/office.ts'
import { puppets } from '../../../e2e/puppets.ts'

async function leadAndAnn() {
  const office = await startOffice()
  const roles = await puppets(office)
  for (const name of ['lead', 'ann']) await roles.hire(name)
  const job = await office.brief('lead', 'Get the stock counted')
  return { office, roles, job, lead: await roles.next('lead') }
}

test('a key cannot make two jobs wait for each other, or one for itself', async () => {
  const { roles, lead } = await leadAndAnn()
  const toAnn = { to: 'ann', goal: 'Count', key: 'count', wait: true }
  await lead.finish('handover', toAnn)
  const back = { to: 'lead', goal: 'Which shelf?', wait: true }
  await (await roles.next('ann')).finish('handover', back)
  const second = await roles.next('lead')
  await expect(second.call('handover', toAnn)).rejects.toThrow('would wait for ever')

  const toSelf = { to: 'lead', goal: 'Look it up', key: 'look', wait: true }
  await second.finish('handover', toSelf)
  await expect((await roles.next('lead')).call('handover', toSelf)).rejects.toThrow('would wait for ever')
})

test('a job that failed and was sent back can wait again for what it had handed over', async () => {
  const { office, roles, job, lead } = await leadAndAnn()
  const toAnn = { to: 'ann', goal: 'Count', key: 'count', wait: true }
  await lead.call('handover', toAnn)
  const ann = await roles.next('ann')
  lead.exit(1)
  for (let tries = 0; tries < 2; tries++) (await roles.next('lead')).exit(1)
  await office.until(async () => (await office.job(job)).state === 'failed')

  await office.api.jobs.return.mutate({ id: job, note: 'Try again.' })
  await (await roles.next('lead')).finish('handover', toAnn)
  await office.until(async () => (await office.job(job)).state !== 'working')
  expect((await office.job(job)).state).toBe('waiting')
  await ann.report('Seven.')
  expect((await roles.next('lead')).briefing.events.at(-1)).toMatchObject({ summary: 'Seven.' })
})

test('a run that is tried again, and asks for what has come meanwhile, is given it and not told to wait', async () => {
  const { office, roles, lead } = await leadAndAnn()
  const [toAnn, question] = [{ to: 'ann', goal: 'Count', wait: true }, { question: 'Which shelf?' }]
  const { job: child } = await lead.call('handover', toAnn)
  const { question: id } = await lead.call('ask_owner', question)
  await (await roles.next('ann')).report('Seven.')
  await office.until(async () => (await office.job(child)).state === 'done')
  await office.api.questions.answer.mutate({ id, answer: 'Two' })
  lead.exit(1)

  const again = await roles.next('lead')
  expect(await again.call('handover', toAnn)).toEqual({
    job: child,
    outcome: expect.objectContaining({ summary: 'Seven.' }),
  })
  expect(await again.call('ask_owner', question)).toEqual({ question: id, answer: 'Two' })
})

test('a job that news wakes before its delay is over can report', async () => {
  const { office, roles, job, lead } = await leadAndAnn()
  const { job: child } = await lead.call('handover', { to: 'ann', goal: 'Count', wait: true })
  await lead.tell([{ kind: 'trouble', text: 'Too many requests.', remedy: 'delay', afterMs: 3_600_000 }])
  lead.exit(1)
  await office.until(async () => (await office.job(job)).state === 'waiting')
  await office.api.jobs.stop.mutate({ id: child })
  await (await roles.next('lead')).report()
  await office.idle()
  expect(await office.job(job)).toMatchObject({ state: 'done', runs: 2 })
})
