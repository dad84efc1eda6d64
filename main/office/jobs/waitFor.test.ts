import { expect, test } from 'vitest'
import { laterBy } from '../../../e2e/clock.ts'
import { account, imapServer } from '../../../e2e/dovecot.ts'
import { gate } from '../../../e2e/gate.ts'
import { startOffice } from '../../../e2e/office.ts'

test('a job sleeps until its date, with no process, and across a restart', async () => {
  const { office, roles, work } = await gate()
  const run = await work()
  await expect(run.call('wait_for', { until: '2020-01-01' })).rejects.toThrow('has passed')
  await run.finish('wait_for', { until: new Date(Date.now() + 86_400_000).toISOString() })
  await office.idle()
  await office.stop()
  expect(roles.started).toHaveLength(1)
  await laterBy(86_400_000)
  await startOffice({ at: office.at })
  expect((await roles.next('sales')).briefing.events).toMatchObject([{ kind: 'time' }])
})

test('a job is woken by each answer to its mail, also one that came first, and by no automatic reply', async (context) => {
  const imap = await imapServer(context)
  const { office, roles, smtp, connect, propose, sign } = await gate({
    server: { onAuth: (_, __, done) => done(null, { user: 'marta' }) },
  })
  await connect('mail', 'email', { ...smtp.settings, ...imap.settings }, account.pass)
  const { id } = await sign(await propose())
  const answer = (fields) => imap.receive({ inReplyTo: smtp.mails[0].messageId, ...fields })
  await answer({ messageId: '<early@example.com>' })
  await (await roles.next('sales')).finish('wait_for', { replyTo: id })
  const second = await roles.next('sales')
  expect(second.briefing.events.at(-1)).toMatchObject({ kind: 'reply', mail: '<early@example.com>' })

  await second.finish('wait_for', { replyTo: id })
  await office.idle()
  await answer({ headers: { 'auto-submitted': 'auto-replied' } })
  await imap.receive({ subject: 'Something else' })
  await answer({ messageId: '<yes@example.com>', text: 'We take it.' })
  const third = await roles.next('sales')
  const { connection, mail } = third.briefing.events.at(-1)
  expect((await third.call('mail_read', { connection, id: mail })).content).toBe('We take it.')
  expect(office.inside.store.all('SELECT * FROM inboxes')).toEqual([])
})
