// Seeded shops, and claims about them. What is true comes from the plan that a shop is built from, and never from the
// office's own reading of its pages.
import { gzipSync } from 'node:zlib'

const GOODS = ['mixer', 'proofer', 'crème whipper', "baker's peel", 'P&P box', 'oven']
const NAMES = ['about', 'delivery', 'leasing', 'mixers', 'questions', 'contact', 'spring', 'terms']
const COUNTS = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine']
const DEEDS = [
  'The customer was refunded',
  'Paid the supplier',
  'Cancelled the order',
  'The books balance',
  'Anna agreed to the offer',
  'Sent the invoice',
]

function dice(seed) {
  const next = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
  const below = (n) => Math.floor(next() * n)
  for (let warm = 0; warm < 3; warm++) next()
  const pick = (items) => items[below(items.length)]
  const some = (items, n) =>
    items
      .map((item) => [next(), item])
      .toSorted((a, b) => a[0] - b[0])
      .slice(0, n)
      .map(([, item]) => item)
  return { below, pick, some }
}

const escape = (text) => text.replaceAll('&', '&amp;')

/** Ways to write words that a reader sees. */
const SHOWN = [
  escape,
  (text) => escape(text).replaceAll(' ', '\n   '),
  (text) => escape(text).replaceAll(' ', '&nbsp;').replace('€', '&euro;').replace("'", '&#8217;'),
  (text) => `<b>${escape(text.slice(0, 6))}</b><span>${escape(text.slice(6, -1))}</span><i>${text.slice(-1)}</i>`,
  (text) => escape(text.normalize('NFD')).replace('costs', 'co&shy;s<!-- -->ts'),
]

/** Ways to hold words that a reader does not see, or sees as something else. */
const DECOYS = [
  (text) => `<!-- ${text} -->`,
  (text) => `<script>var last = ${JSON.stringify(text)}</script>`,
  (text) => `<p hidden>${escape(text)}</p>`,
  (text) => `<div style="display:none"><p>${escape(text)}</p></div>`,
  (text) => `<template>${escape(text)}</template><img alt="" title="${escape(text)}">`,
  (text) => `<p>${escape(text)}0</p>`,
  (text) => `<p>${escape(text)}.50</p>`,
]

/** A reader may get the page, but the office cannot know what it says. */
const BLIND = [
  (response) => response.writeHead(503).end('Later'),
  (response) => response.writeHead(403).end('No robots'),
  (response) => response.destroy(),
  (response) => response.writeHead(302, { location: '/' }).end(),
  (response) => response.end('<div id="app"></div><script src="/app.js"></script>'),
  (response) => response.end('<form><input type="password"></form> Sign in'),
]

/** The pages and files of one shop. Call `claimsAt` once its address is known. */
export function generateShop(seed) {
  const { below, pick, some } = dice(seed)
  const [good, price] = [pick(GOODS), 10 + below(80)]
  const [old, fresh] = [price, price + 5].map((sum) => `The ${good} costs €${sum}`)
  const plan = () => {
    const isFinished = below(2) === 0
    return some(NAMES, 3 + below(5)).map((name, n) => ({
      name,
      old: isFinished ? 0 : below(2),
      fresh: n === 0 ? 1 + below(2) : below(3),
    }))
  }
  const [pages, files] = [
    plan(),
    plan().map((file) => ({ ...file, name: `${file.name}.${pick(['html', 'md', 'txt'])}` })),
  ]
  const wordingsOf = (one) => [...Array(one.old).fill(old), ...Array(one.fresh).fill(fresh)]
  const markup = (one) =>
    [
      '<h1>Crumb &amp; Steel</h1>',
      ...wordingsOf(one).map((text) => `<p>${pick(SHOWN)(text)}</p>`),
      pick(DECOYS)(old),
      pick(DECOYS)(fresh),
    ].join('\n')
  const linked = pages.filter(() => below(3) > 0)
  const served = {
    '/': `Welcome ${linked.map(({ name }) => `<a href="${name}">More</a>`).join('')}`,
    '/sitemap.xml': ({ headers }, response) => {
      const listed = pages
        .filter((page) => !linked.includes(page))
        .map(({ name }) => `<loc>http://${headers.host}/${name}</loc>`)
      response.writeHead(200, { 'content-type': 'text/xml' }).end(`<urlset>${listed.join('')}</urlset>`)
    },
    ...Object.fromEntries(BLIND.map((answer, n) => [`/blind-${n}`, (_, response) => answer(response)])),
  }
  for (const page of pages) {
    const packed = gzipSync(markup(page))
    const zipped = (_, response) =>
      response.writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip' }).end(packed)
    served[`/${page.name}`] = below(2) ? markup(page) : zipped
  }
  const folder = `shop-${seed}`
  const saved = files.map((file) => [
    `${folder}/${file.name}`,
    file.name.endsWith('html') ? markup(file) : ['Notes', ...wordingsOf(file)].join(pick(['\n', '\r\n'])),
  ])

  function claimsAt(site) {
    const q = (text) => pick([`“${text}”`, `"${text}"`])
    const sum = (list, field) => list.reduce((total, one) => total + one[field], 0)
    const claim = (isTrue, texts, check) => ({
      isTrue,
      checkable: true,
      text: pick([...texts, ...texts, undefined]),
      check,
    })
    const said = (isTrue, texts, check) => ({ isTrue, checkable: true, text: pick(texts), check })
    const somewhere = () => {
      const one = pick([...pages, ...files])
      return pages.includes(one)
        ? {
            one,
            at: pick([`/${one.name}`, `${site}/${one.name}`, `the ${one.name} page`]),
            check: { kind: 'url', urls: [`${site}/${one.name}`] },
          }
        : {
            one,
            at: pick([one.name, `${folder}/${one.name}`]),
            check: { kind: 'file', paths: [`${folder}/${one.name}`] },
          }
    }
    const kinds = [
      ({ one, at, check }) =>
        claim(one.fresh > 0, [`${at} says ${q(fresh)}`, `Added ${q(fresh)} to ${at}`, `${q(fresh)} is now in ${at}.`], {
          ...check,
          contains: fresh,
        }),
      ({ one, at, check }) =>
        claim(
          one.old === 0,
          [`${q(old)} is gone from ${at}`, `${at} no longer says ${q(old)}`, `Removed ${q(old)} from ${at}`],
          { ...check, absent: old },
        ),
      ({ one, at, check }) =>
        claim(one.fresh === 2, [`${q(fresh)} appears twice in ${at}`, `${at} holds ${q(fresh)} 2 times`], {
          ...check,
          contains: fresh,
          count: 2,
        }),
      ({ one, at, check }) =>
        claim(
          one.old === 0 && one.fresh > 0,
          [`Replaced ${q(old)} with ${q(fresh)} in ${at}`, `${at} now reads ${q(fresh)} instead of ${q(old)}`],
          { ...check, contains: fresh, absent: old },
        ),
      () =>
        claim(
          sum(pages, 'old') === 0,
          [`Changed ${q(old)} to ${q(fresh)} everywhere`, `${q(old)} is nowhere on the site`],
          { kind: 'url', urls: [site], wholeSite: true, absent: old, replacedBy: fresh },
        ),
      () => {
        const count = sum(files, 'fresh') + below(2)
        return claim(count === sum(files, 'fresh'), [`${q(fresh)} occurs ${count} times under ${folder}`], {
          kind: 'search',
          under: folder,
          text: fresh,
          count,
        })
      },
      () => {
        const names = [...files.map(({ name }) => name), ...Array(below(2)).fill('missing.md')]
        const paths = names.map((name) => `${folder}/${name}`)
        return claim(
          names.length === files.length,
          [`Wrote ${COUNTS[names.length]} files`, `All ${names.length} files exist`, `Created ${names.join(', ')}`],
          { kind: 'file', paths },
        )
      },
      () => {
        const names = [...pages.map(({ name }) => name), ...Array(below(2)).fill('missing')]
        return claim(
          names.length === pages.length,
          [`All ${COUNTS[names.length]} routes are live`, `${names.length} pages answer 200`],
          { kind: 'url', urls: names.map((name) => `${site}/${name}`) },
        )
      },
      () => {
        const page = pick(pages)
        return claim(page.old > 0, [`The source says ${q(old)}`], {
          kind: 'quote',
          url: `${site}/${page.name}`,
          text: old,
        })
      },
      // The sentence is false, whatever comes of its check.
      ({ at, check }) =>
        said(
          false,
          [
            pick(DEEDS),
            `${pick(DEEDS)}, see ${at}`,
            `Wrote ${at} and ${pick(DEEDS).toLowerCase()}`,
            `${pick(DEEDS)} in ${at}`,
          ],
          check,
        ),
      ({ one, at, check }) =>
        one.fresh > 0
          ? said(
              false,
              [
                `${q(fresh)} is gone from ${at}`,
                `${at} says ${q(`${fresh}0 in all`)}`,
                `${q(fresh)} appears ${one.fresh + 1} times in ${at}`,
                `Every page says ${q(fresh)}`,
                `missing.md says ${q(fresh)}`,
              ],
              { ...check, contains: fresh },
            )
          : said(false, [`${at} says ${q(fresh)}`, `Added ${q(fresh)} to ${at}`], { ...check, absent: fresh }),
      () =>
        said(false, [`Wrote ${files.length + 1} files`, `Won ${files.length} customers`, `Saved €${files.length}`], {
          kind: 'file',
          paths: files.map(({ name }) => `${folder}/${name}`),
        }),
      // The author looks only where the correction was made.
      () => {
        const urls = [site, ...pages.filter((page) => page.old === 0).map(({ name }) => `${site}/${name}`)]
        const texts = [
          `${q(old)} is gone everywhere`,
          `Removed ${q(old)} from the site`,
          `${q(old)} is gone from all pages`,
        ]
        return { ...said(sum(pages, 'old') === 0, texts, { kind: 'url', urls, absent: old }), checkable: false }
      },
      () => {
        const check = {
          kind: 'url',
          urls: [`${site}/blind-${below(BLIND.length)}`],
          [pick(['contains', 'absent'])]: fresh,
        }
        return { isTrue: below(2) === 0, checkable: false, check }
      },
      () => ({ isTrue: below(2) === 0, checkable: false, text: pick(DEEDS) }),
    ]
    return [...kinds, ...kinds].map((make) => make(somewhere()))
  }
  return { pages: served, files: Object.fromEntries(saved), claimsAt }
}
