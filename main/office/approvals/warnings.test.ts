import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { gate, mail } from '../../../e2e/gate.ts'
import { contentWarnings } from './warnings.ts'

async function warner() {
  const { office, connect, smtp } = await gate()
  await connect('mail', 'email', smtp.settings, 'tulip-garden')
  const frozen = (text) => ({ action: mail({ text }), files: [], target: { thread: null } })
  return async (text) => (await contentWarnings(office.inside, frozen(text))).map((warning) => warning.kind)
}

test('what a reader would miss gets a warning, and ordinary writing gets none', async () => {
  const kindsIn = await warner()
  const cases = {
    hidden: ['pay\u200b now', 'invoice\u202efdp.exe', 'hello\u{e0041}\u{e0042}', 'a\u0007b'],
    'look-alike': ['Log in to Pаypal', 'https://аррӏе.com/login', 'https://xn--pple-43d.com'],
    link: [
      '[www.bank.com](https://evil.example/login)',
      '<a href="https://evil.example">https://bank.com/login</a>',
      'https://bank.com@evil.example/',
      '[bank.com](https://notbank.com)',
    ],
    secret: [
      `sk_live_${'a1'.repeat(12)}`,
      '-----BEGIN RSA PRIVATE KEY-----',
      'password: hunter2hunter2',
      'It is tulip-garden.',
    ],
  }
  for (const [kind, texts] of Object.entries(cases))
    for (const text of texts) expect(await kindsIn(text), text).toEqual([kind])
  const ordinary = [
    'Grüße, Zoë ❤️ 👩🏽‍🍳\r\n\t5 μm, 10 kΩ, https://müller.de',
    'Здравствуйте, Marta. Καλημέρα. می‌خواهم',
    '[Our prices](https://shop.example) [shop.example](https://www.shop.example/a) [terms.pdf](https://shop.example/terms.pdf)',
    'Reset your password: follow the link.',
  ]
  for (const text of ordinary) expect(await kindsIn(text), text).toEqual([])
})

test('an invisible character is found wherever it stands', async () => {
  const kindsIn = await warner()
  const words = fc.stringMatching(/^[a-z .\n]{1,40}$/)
  const invisible = fc.constantFrom(
    '\u200b',
    '\u200d',
    '\u2060',
    '\u202e',
    '\u00ad',
    '\ufeff',
    '\u3164',
    '\u{e0061}',
    '\ufe0f',
  )
  const found = async (before, one, after) => (await kindsIn(before + one + after)).includes('hidden')
  await fc.assert(fc.asyncProperty(words, invisible, words, found), { seed: 4 })
})

test('the longest mail is scanned, whatever it repeats', async () => {
  const kindsIn = await warner()
  for (const piece of ['[', 'a', 'a.', 'http://', '@a', 'token=', '<a ', 'eyJ'])
    expect(await kindsIn(piece.repeat(999_000 / piece.length))).not.toContain('hidden')
})

test('a card says when an address is new, nearly a known one, or has had a mail in this chain', async () => {
  const { roles, work, propose, sign } = await gate()
  const kinds = (card) => card.warnings.map((warning) => warning.kind)
  const first = await propose(mail({ to: ['ada@lindenfarm.example'] }))
  expect(kinds(first)).toEqual(['new-recipient'])
  await sign(first)
  expect(kinds(await propose(mail({ to: ['Ada@lindenfarm.example'] }), await roles.next('sales')))).toEqual(['repeat'])
  expect(kinds(await propose(mail({ to: ['ada@lindenfarm.example'] })))).toEqual([])
  expect(kinds(await propose(mail({ to: ['ada@lindenfarrn.example'] })))).toEqual(['look-alike', 'new-recipient'])

  const run = await work()
  await run.call('write', { path: 'notes.txt', content: `AKIA${'A'.repeat(16)}` })
  expect(kinds(await propose(mail({ to: ['ada@lindenfarm.example'], attachments: ['notes.txt'] }), run))).toEqual([
    'secret',
  ])
})
