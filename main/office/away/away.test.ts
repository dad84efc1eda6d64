import { expect, test } from 'vitest'
import { laterBy } from '../../../e2e/clock.ts'
import { gate, mail } from '../../../e2e/gate.ts'

const DAY = 86_400_000

test('three weeks away: drafts and the chosen trigger wait, one report covers it all, and what expired comes back', async () => {
  const { office, roles, smtp, card, propose, sign } = await gate()
  const { away, approvals, triggers, overview } = office.api
  const quote = await propose()
  const offer = await propose(mail({ subject: 'Until Friday' }), undefined, {
    expires: new Date(Date.now() + 3 * DAY).toISOString(),
  })
  await office.idle()
  for (const name of ['sales', 'held', 'clerk']) await roles.hire(name, {}, (run) => run.report())
  const daily = (role) =>
    triggers.save.mutate({ spec: { role, brief: { goal: role }, when: { kind: 'schedule', schedule: 'daily' } } })
  const [held] = [await daily('held'), await daily('clerk')]
  const runsOf = (role) => roles.started.filter((run) => run.briefing.role === role).length
  await away.go.mutate({ triggers: [held.id ?? held] })

  for (const week of [1, 2, 3]) {
    await laterBy(7 * DAY, office)
    await office.until(
      async () => (await office.api.jobs.list.query({ role: 'clerk' })).filter((job) => job.endedAt).length === week,
    )
  }
  expect([runsOf('held'), (await card(quote.id)).state, (await card(offer.id)).state]).toEqual([
    0,
    'waiting',
    'expired',
  ])
  await overview.looked.mutate()
  expect(await overview.reports.query({ limit: 5 })).toEqual([])

  await away.back.mutate()
  const [report, ...others] = await office.until(async () => {
    const reports = await overview.reports.query({ limit: 5 })
    return reports.length > 0 && runsOf('held') === 1 && reports
  })
  expect([report.markdown.match(/Clerk: /g).length, others]).toEqual([3, []])
  expect((await overview.today.query()).done.filter(({ detail }) => detail.role === 'clerk')).toHaveLength(3)
  expect(Math.round((Date.parse((await card(quote.id)).expiresAt) - Date.now()) / DAY)).toBe(7)

  expect((await away.get.query()).back.expired).toMatchObject([{ id: offer.id }])
  await approvals.bringBack.mutate({ id: offer.id })
  await sign(await card(offer.id))
  expect(smtp.mails).toMatchObject([{ subject: 'Until Friday' }])
  await laterBy(8 * DAY, office)
  expect((await card(quote.id)).state).toBe('expired')
})

test('an expired draft that its role has proposed anew cannot be brought back too', async () => {
  const { office, roles, propose } = await gate()
  const { id } = await propose()
  await office.idle()
  await roles.hire('sales', {}, (run) => run.finish('propose', { action: mail(), why: 'Again' }))
  await laterBy(8 * DAY, office)
  await expect(office.api.approvals.bringBack.mutate({ id })).rejects.toThrow('proposed again since')
})
