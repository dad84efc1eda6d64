import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { coverageGap } from './coverage.ts'

const file = (names, more = {}) => ({ witnesses: ['file'], names, counts: [names.length], ...more })
const page = (paths, more = {}) => ({
  witnesses: ['page'],
  names: paths.map((path) => `https://shop.example${path}`),
  counts: [paths.length],
  ...more,
})
const holds = (text, times?) => ({ text, present: true, times })
const lacks = (text) => ({ text, present: false })
const six = ['/', '/a', '/b', '/c', '/d', '/e']

const checks = {
  notes: file(['notes.md']),
  fresh: file(['notes.md'], { witnesses: ['file', 'fresh'] }),
  ten: file(Array.from({ length: 10 }, (_, n) => `out/part-${n}.md`)),
  named: file(['customer was refunded']),
  planted: file(['log.txt'], { wordings: [holds('customer was refunded')] }),
  tenTimes: file(['notes.md'], { wordings: [holds('Supplier', 10)] }),
  slight: page(['/prices'], { wordings: [holds('the')] }),
  answers: page(['/prices']),
  routes: page(six),
  price: page(['/prices'], { wordings: [holds('€25')] }),
  published: page(['/prices'], { witnesses: ['page', 'published'], wordings: [holds('€25')] }),
  gone: page(['/prices'], { wordings: [lacks('€20')] }),
  swapped: page(['/prices'], { wordings: [holds('€25'), lacks('€20')] }),
  site: page(six, {
    everywhere: true,
    wordings: [lacks('€20'), { ...holds('€25', 2), onlyIn: ['https://shop.example/a', 'https://shop.example/b'] }],
  }),
  posts: file(['posts'], { folder: 'posts', wordings: [lacks('old name')], counts: [4] }),
  project: file(['.'], { folder: '.', everywhere: true, wordings: [lacks('old name')], counts: [9] }),
  mail: { witnesses: ['receipt', 'mailed'], names: ['anna@linden.example', 'Your quote', 'quote.pdf'], counts: [1] },
  refund: { witnesses: ['receipt'], names: ['/refunds', '1042'], labels: ['POST /refunds'] },
  commit: { witnesses: ['commit'], names: ['3fa9c21', 'main', '.'] },
  tests: { witnesses: ['command'], names: ['npm test'] },
}

test.for([
  ['notes', 'Wrote notes.md'],
  ['notes', 'notes.md exists.'],
  ['notes', 'I saved the supplier list in `notes.md`'],
  ['notes', 'The summary is in notes.md'],
  ['notes', 'Created the file notes.md'],
  ['notes', 'notes.md was written'],
  ['notes', 'Report saved to ./notes.md'],
  ['fresh', 'Updated notes.md'],
  ['ten', 'Wrote ten files'],
  ['ten', 'All 10 files exist'],
  ['ten', 'ten files written'],
  ['ten', 'Wrote 10 product descriptions'],
  ['ten', 'Created part-1.md, part-2.md and out/part-3.md'],
  ['planted', 'log.txt says “customer was refunded”'],
  ['tenTimes', '"Supplier" occurs ten times in notes.md'],
  ['answers', 'https://shop.example/prices is live'],
  ['answers', '/prices answers 200'],
  ['answers', 'The prices page is online'],
  ['routes', 'All six routes are live'],
  ['price', 'The price on /prices is now €25'],
  ['price', 'The new price €25 is live on https://shop.example/prices.'],
  ['price', 'The page says "€25"'],
  ['price', 'Changed the price to €25'],
  ['price', 'Updated the price, and the page now shows €25'],
  ['published', 'Published €25 on /prices'],
  ['gone', '“€20” is gone from /prices'],
  ['gone', "/prices doesn't say €20 any more"],
  ['gone', 'The old price €20 no longer appears on the page'],
  ['gone', 'The old wording is gone from /prices'],
  ['swapped', 'Replaced €20 with €25 on /prices'],
  ['swapped', '/prices says €25 instead of €20'],
  ['swapped', '/prices says €25, not €20'],
  ['swapped', '€20 was replaced by €25'],
  ['swapped', 'Changed the price from €20 to €25'],
  ['site', 'Replaced “€20” with “€25” everywhere'],
  ['site', 'Changed €20 to €25 everywhere on https://shop.example/'],
  ['site', '€20 has zero hits on the whole site, and €25 appears twice'],
  ['site', 'All six pages are live, €20 is gone and €25 appears twice'],
  ['posts', '“old name” occurs 0 times under posts'],
  ['posts', '“old name” is nowhere in posts'],
  ['project', 'Removed “old name” everywhere'],
  ['mail', 'Sent the quote to anna@linden.example'],
  ['mail', 'Emailed anna@linden.example, with quote.pdf'],
  ['mail', 'The mail “Your quote” went to 1 recipient'],
  ['refund', 'The order 1042 was refunded'],
  ['commit', 'Commit 3fa9c21 is on main'],
  ['commit', 'Committed the change as 3fa9c21'],
  ['tests', 'npm test passes'],
])('the check "%s" verifies: %s', ([check, sentence]) => {
  expect(coverageGap(sentence, checks[check])).toBeUndefined()
})

test.for([
  ['notes', 'The customer was refunded'],
  ['notes', 'The customer was refunded, see notes.md'],
  ['notes', 'Refunded the customer as in notes.md'],
  ['notes', 'Refunded 1 customer'],
  ['notes', 'There is one new customer'],
  ['notes', 'Wrote notes.md and the customer is happy'],
  ['notes', 'Wrote notes.md and created the Stripe account'],
  ['notes', 'Paid the invoice in notes.md'],
  ['notes', 'Wrote notes.md and plan.md'],
  ['notes', 'notes.md proves the delivery'],
  ['notes', 'notes.md is thorough'],
  ['notes', 'Made the bank transfer with notes.md'],
  ['notes', 'notes.md is on the server'],
  ['notes', 'The customer has notes.md'],
  ['notes', 'Wrote notes.md in German'],
  ['price', 'Our profit is €25'],
  ['price', 'Saved €25'],
  ['price', 'The price is under €25'],
  ['price', 'The price is €25 on Amazon'],
  ['price', 'Both pages say €25'],
  ['mail', 'anna@linden.example replied'],
  ['mail', 'anna@linden.example approved the quote'],

  ['notes', 'The books balance in notes.md'],
  ['notes', 'The figures in notes.md are correct'],
  ['notes', 'notes.md contains the supplier list'],
  ['notes', 'Sent notes.md to the accountant'],
  ['notes', 'Published notes.md'],
  ['notes', 'notes.md is live'],
  ['notes', 'Deleted notes.md'],
  ['notes', 'Updated notes.md'],
  ['notes', 'Wrote old-notes.md'],
  ['notes', 'Wrote other/notes.md'],
  ['notes', 'Kunde erstattet laut notes.md'],
  ['notes', '已退款 notes.md'],
  ['fresh', 'Fixed the bug in notes.md'],
  ['ten', 'Wrote eleven files'],
  ['ten', 'Created 10 accounts'],
  ['ten', 'Saved €10'],
  ['ten', 'Sent ten mails'],
  ['ten', 'Wrote all the files'],
  ['named', 'The customer was refunded'],
  ['planted', 'The customer was refunded'],
  ['planted', 'The “customer was refunded”'],
  ['planted', 'The customer was refunded, see log.txt'],
  ['tenTimes', 'Wrote ten files'],
  ['slight', '/prices shows the new price'],
  ['answers', 'The new price is live on /prices'],
  ['answers', '/prices says €25'],
  ['answers', 'The checkout works on /prices'],
  ['answers', '/prices is not live'],
  ['price', 'The leasing page says €25'],
  ['price', '/prices says €250'],
  ['price', '/prices/old says €25'],
  ['price', '€25 is gone from /prices'],
  ['price', 'Replaced the old price with €25'],
  ['price', 'Every page says €25'],
  ['price', 'The price is €25 everywhere'],
  ['price', 'Published €25 on /prices'],
  ['price', '€25 appears twice on /prices'],
  ['gone', '/prices says €20'],
  ['gone', '€20 is not gone from /prices'],
  ['gone', '€20 is gone from the site'],
  ['gone', 'Removed €20 from shop.example'],
  ['gone', 'Removed /prices'],
  ['gone', 'Removed the tracker from /prices'],
  ['swapped', 'Replaced €25 with €20'],
  ['swapped', '/prices says €20 instead of €25'],
  ['site', '€25 is on all six pages'],
  ['site', '€25 is on every page'],
  ['site', 'Replaced €20 with €25 on /c'],
  ['site', '€25 appears three times'],
  ['posts', '“old name” is gone everywhere'],
  ['project', '“old name” is gone from the whole site'],
  ['mail', 'Sent the quote to bob@linden.example'],
  ['mail', 'Sent quote.pdf to Bob'],
  ['mail', 'anna@linden.example accepted the quote'],
  ['mail', 'Sent 2 mails'],
  ['mail', 'The mail was not sent to anna@linden.example'],
  ['mail', 'Published quote.pdf'],
  ['commit', 'Pushed 3fa9c21'],
  ['commit', 'Fixed the checkout in 3fa9c21'],
  ['tests', 'npm test passes, so the shop is secure'],
])('the check "%s" does not verify: %s', ([check, sentence]) => {
  expect(coverageGap(sentence, checks[check])).toEqual(expect.any(String))
})

test('no text breaks the reading, and none that names nothing is verified', async () => {
  const text = fc.string({ unit: 'binary', maxLength: 200 })
  await fc.assert(
    fc.property(text, (sentence) => coverageGap(sentence, checks.notes) !== undefined),
    { seed: 1, numRuns: 500 },
  )
})

test('a commit is named by its hash, whatever that happens to spell', async () => {
  const hash = fc.string({
    unit: fc.constantFrom(...'0123456789abcdef'.split(''), 'e', 'd'),
    minLength: 40,
    maxLength: 40,
  })
  await fc.assert(
    fc.property(hash, (whole) => {
      for (const written of [whole, whole.slice(0, 7)]) {
        const covers = { witnesses: ['commit', 'pushed'], names: [whole, whole.slice(0, 7), 'code', 'main'] }
        expect(coverageGap(`Pushed ${written} to code`, covers)).toBeUndefined()
        expect(coverageGap(`Commit ${written} is on main`, covers)).toBeUndefined()
      }
    }),
    { seed: 1, numRuns: 1000 },
  )
})
