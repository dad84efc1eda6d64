import { expect, test } from 'vitest'
import { gate, mail } from '../../../e2e/gate.ts'

test('a rule reaches the role and its reviewer, its test stops a proposal, and each repeat counts once', async () => {
  const { office, roles, work, propose } = await gate({ role: { reviewer: 'reader' } })
  await roles.hire('reader')
  const { rules } = office.api
  await rules.add.mutate({ role: 'sales', text: 'We are never cheap.', never: 'cheap', must: 'plus VAT' })
  const tone = await rules.add.mutate({ role: 'sales', text: 'Greet by surname.' })
  await expect(rules.add.mutate({ role: 'sales', text: 'x', never: 'Plus VAT' })).rejects.toThrow(
    'both required and forbidden',
  )
  const repeats = async () => (await rules.list.query({ role: 'sales' })).map((rule) => rule.repeats)

  const run = await work()
  expect(run.briefing.standing.rules[1]).toBe('Greet by surname.')
  const tries = (action) => expect(run.call('propose', { action, why: 'x' })).rejects
  await tries(mail({ text: 'So CHE\u200bAP, plus VAT' })).toThrow('We are never cheap.')
  await tries({ kind: 'batch', actions: [mail({ text: '€5 plus VAT' }), mail()] }).toThrow('Item 2: We are never')
  expect([await repeats(), await office.api.approvals.list.query()]).toEqual([[1, 0], []])

  const { id } = await propose(mail({ text: 'Hi Ada, in Cheapside it is €5 plus\nVAT.' }), run)
  const review = await roles.next('reader')
  expect(review.briefing.goal).toContain('2. Greet by surname.')
  await review.finish('review', { ok: false, problems: ['It says Ada.'], broke: [2] })
  await rules.broken.mutate({ id: tone, approval: id })
  expect(await repeats()).toEqual([1, 1])
  await rules.add.mutate({ role: 'sales', text: 'greet by surname.' })
  expect(await repeats()).toEqual([1, 2])
})
