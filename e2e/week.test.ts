// A week's work from the templates, with real mail servers and a scripted model. Each test counts the owner's decisions.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { laterBy } from './clock.ts'
import { pdf, xlsx } from './documents.ts'
import { account, imapServer } from './dovecot.ts'
import { resultsIn, say, scriptedModel, use } from './model.ts'
import { startOffice } from './office.ts'
import { mailServer } from './servers.ts'

const DAY = 86_400_000
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1)

/** `author` is a generator: it yields the calls of a turn, or none to end its run, and is given their results. */
async function week(author, settings = {}) {
  const reviews = []
  let script
  const model = await scriptedModel((request) => {
    if (request.tools.some(({ name }) => name === 'review'))
      return reviews.push(request) && [use('review', { ok: true })]
    const results = resultsIn(request)
    expect(results.filter((one) => one.error)).toEqual([])
    return script.next(results).value ?? [say('Waiting.')]
  })
  const office = await startOffice({ env: model.env })
  const smtp = await mailServer({ onAuth: (_, __, done) => done(null, { user: account.user }) })
  await office.api.connections.save.mutate({
    name: 'mail',
    kind: 'email',
    settings: { ...smtp.settings, ...settings },
    secret: account.pass,
  })
  return {
    office,
    smtp,
    reviews,
    file: (name, bytes) => (writeFileSync(join(office.at.home, name), bytes), join(office.at.home, name)),
    start: (name, answers) => {
      script = author(answers)
      return office.api.workflows.start.mutate({ name, answers: { mail: 'mail', ...answers } })
    },
    /** Does all that Today asks of the owner, until it asks nothing, and says what that was. */
    decide: async () => {
      const decisions = []
      for (;;) {
        await office.idle()
        const { decide, stuck } = await office.api.overview.today.query()
        expect(stuck).toEqual([])
        if (decide.length === 0) return decisions
        for (const { kind, approval, question } of decide) {
          decisions.push(approval?.action.kind ?? kind)
          await (approval
            ? office.sign(approval.id)
            : office.api.questions.answer.mutate({ id: question.id, answer: 'Yes' }))
        }
      }
    },
  }
}

const propose = (actions, terms) => use('propose', { action: { kind: 'batch', actions }, why: 'As briefed.', ...terms })
const mailTo = (to, subject, text, more) => ({
  kind: 'email.send',
  connection: 'mail',
  to: [to],
  subject,
  text,
  ...more,
})

test('30 support mails, three with PDFs and two with real questions: two answers and one signature', async (context) => {
  const imap = await imapServer(context)
  const search = () => use('mail_search', { connection: 'mail', unread: true, unanswered: true })
  let foundNextDay
  const { office, smtp, reviews, file, start, decide } = await week(function* ({ answers }) {
    const [{ mails: found }, terms] = yield [search(), use('read', { path: answers })]
    const read = (id, attachment?) => use('mail_read', { connection: 'mail', id, attachment })
    const mails = (yield found.map(({ id }) => read(id))).filter(({ subject }) => subject.startsWith('Order'))
    const withPdf = mails.filter(({ attachments }) => attachments.length > 0)
    const orders = yield withPdf.map(({ id, attachments }) => read(id, attachments[0]))
    yield mails
      .filter(({ content }) => content.includes('refund'))
      .map(({ from }) => use('ask_owner', { question: `Refund ${from}?` }))
    yield
    const about = (mail) => /PO-\d+/.exec(orders[withPdf.indexOf(mail)]?.content)?.[0] ?? 'your order'
    const replies = mails.map((mail) =>
      mailTo(mail.from, `Re: ${mail.subject}`, `About ${about(mail)}: ${terms.content}`, { inReplyTo: mail.id }),
    )
    yield [propose(replies, { finish: true })]
    yield
    foundNextDay = (yield [search()])[0].mails
    yield [use('report', { summary: 'Nothing to answer.' })]
  }, imap.settings)
  for (const n of upTo(30)) {
    const attachments = n % 10 === 0 ? [{ filename: 'order.pdf', content: await pdf(`Purchase order PO-${n}`) }] : []
    const text = n <= 2 ? 'I want a refund.' : 'When will it come?'
    await imap.receive({
      from: `c${n}@example.com`,
      subject: `Order ${n}`,
      messageId: `<m${n}@example.com>`,
      text,
      attachments,
    })
  }
  await imap.receive({ from: 'ads@example.com', subject: 'Cheap toner' })
  const { job, trigger } = await start('support', { answers: file('terms.md', 'We deliver within 10 days.') })

  expect(await decide()).toEqual(['question', 'question', 'batch'])
  expect(reviews).toHaveLength(1)
  const threads = smtp.mails.map(({ recipients, inReplyTo }) => `${recipients} ${inReplyTo}`)
  expect(threads.toReversed()).toEqual(upTo(30).map((n) => `c${n}@example.com <m${n}@example.com>`))
  expect(smtp.mails[0].text.trim()).toBe('About PO-30: We deliver within 10 days.')
  expect(await office.job(job)).toMatchObject({ state: 'done', verdict: 'verified', runs: 2 })

  await office.api.triggers.runNow.mutate({ id: trigger })
  expect(await decide()).toEqual([])
  expect(foundNextDay).toMatchObject([{ subject: 'Cheap toner' }])
}, 120_000)

test('20 invoices from a workbook are one signature, and the reminders to the unpaid another', async () => {
  const { office, smtp, reviews, file, start, decide } = await week(function* ({ workbook }) {
    const unpaid = ([{ content }]) =>
      content
        .split('\n')
        .filter((line) => !/paid/i.test(line))
        .flatMap((line) => /(?<number>INV-\d+)\W+(?<to>[\w@.]+)\W+(?<amount>\d+)/.exec(line)?.groups ?? [])
    const invoices = unpaid(yield [use('read', { path: workbook })])
    yield [use('write', { path: 'invoice.md', content: '# Invoice {{number}}\n\nTo {{to}}: €{{amount}}' })]
    yield [
      use('make_pdf', {
        template: 'invoice.md',
        pdfs: invoices.map((values) => ({ path: `${values.number}.pdf`, values })),
      }),
    ]
    yield [
      propose(
        invoices.map(({ to, number }) =>
          mailTo(to, number, 'Our invoice is attached.', { attachments: [`${number}.pdf`] }),
        ),
        { basedOn: [workbook] },
      ),
    ]
    yield
    yield [use('wait_for', { until: new Date(Date.now() + 21 * DAY).toISOString().slice(0, 10) })]
    for (;;) {
      yield
      const late = unpaid(yield [use('read', { path: workbook })])
      yield [
        propose(
          late.map(({ to, number }) => mailTo(to, `Reminder: ${number}`, 'It is still open.', {})),
          { basedOn: [workbook], finish: true },
        ),
      ]
    }
  })
  const book = (isPaid) =>
    file(
      'Invoices.xlsx',
      xlsx({
        March: [
          ['Number', 'Email', 'Amount', 'Status'],
          ...upTo(20).map((n) => [`INV-${n}`, `c${n}@example.com`, n * 100, isPaid(n) ? 'paid' : null]),
        ],
      }),
    )
  const { job } = await start('invoices', { workbook: book(() => false), details: 'Lind Ovens, IBAN DE00 1234' })

  expect(await decide()).toEqual(['batch'])
  expect(reviews).toHaveLength(1)
  const invoices = smtp.mails.splice(0)
  expect(
    invoices.map(({ recipients, attachments: [one] }) => `${recipients} ${one.filename} ${one.content.subarray(0, 4)}`),
  ).toEqual(upTo(20).map((n) => `c${n}@example.com INV-${n}.pdf %PDF`))

  book((n) => n > 4)
  await laterBy(22 * DAY, office)
  // One more pays while the reminders wait. The signature sends nothing, and the role makes them anew.
  book((n) => n > 3)
  await expect(office.sign()).rejects.toThrow('has changed since it was proposed')
  expect(await decide()).toEqual(['batch'])
  expect(smtp.mails.map(({ subject }) => subject)).toEqual(upTo(3).map((n) => `Reminder: INV-${n}`))
  expect(await office.job(job)).toMatchObject({ state: 'done', verdict: 'verified' })
}, 120_000)

test('a newsletter to 400 people is one signature', async () => {
  const { office, smtp, reviews, file, start, decide } = await week(
    function* ({ list, news }) {
      const action = {
        kind: 'email.mailing',
        connection: 'mail',
        list,
        subject: 'New ovens',
        text: `Dear {{Name|reader}},\n\n${news}`,
      }
      yield [use('propose', { action, why: 'As briefed.', finish: true })]
    },
    { perMinute: '400' },
  )
  const list = file(
    'Readers.xlsx',
    xlsx({ Readers: [['Name', 'Email'], ...upTo(401).map((n) => [`Reader ${n}`, `r${n}@example.com`])] }),
  )
  await office.api.connections.addLeaver.mutate({ address: 'r401@example.com' })
  const { job } = await start('newsletter', { list, news: 'The spring range is here.' })

  expect(await decide()).toEqual(['email.mailing'])
  expect(reviews).toHaveLength(1)
  expect(smtp.mails.map(({ recipients, text }) => `${recipients} ${text.split(',')[0]}`)).toEqual(
    upTo(400).map((n) => `r${n}@example.com Dear Reader ${n}`),
  )
  expect(await office.job(job)).toMatchObject({ state: 'done', verdict: 'verified', runs: 1 })
}, 120_000)
