import { brotliCompressSync, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { desk, verdicts } from '../../../../e2e/desk.ts'
import { webServer } from '../../../../e2e/servers.ts'

const answer = (status, headers, body?) => (_, response) => response.writeHead(status, headers).end(body)
const redirect = (location) => answer(302, { location })
const html = { 'content-type': 'text/html' }
const [V, N, C] = ['verified', 'not-verified', 'contradicted']

// Each page, then the verdicts for: it says "Now €25", and it does not.
const web = {
  plain: ['<p>Now €25</p>', V, C],
  entities: ['<p>Now&nbsp;&euro;&#50;5</p>', V, C],
  'split by tags': ['<p>N<b>ow</b>\n  <span>€</span>2&shy;5</p>', V, C],
  'a longer number': ['<p>Now €250, or Now €25.50</p>', C, V],
  'other letter case': ['<p>now €25</p>', C, V],
  'in a comment': ['<p>Hello</p><!-- Now €25 -->', C, V],
  'in an attribute': ['<p title="Now €25">Hello</p>', C, V],
  'in the data of a script': ['<p>Hello</p><script>var old = "Now €25"</script>', C, V],
  'in hidden elements': ['<p>Hello</p><p hidden>Now €25</p><div style="display: none"><b>Now €25</b></div>', C, V],
  'in a class that may hide': ['<p>Hello</p><p class="a hidden">Now €25</p>', N, N],
  'hidden by its style sheet': [
    '<style>@media print { p.old { display:none } }</style>Hello<p class=old>Now €25',
    N,
    N,
  ],
  'written by a script': ['<p id=a>Hello</p><script>a.textContent = "Now €25"</script>', N, N],
  'an empty app': ['<nav>Shop</nav><div id="root"></div><script src="/app.js"></script>', N, N],
  'still loading': ['<p>Loading…</p><script src="/app.js"></script>', N, N],
  gzip: [answer(200, { ...html, 'content-encoding': 'gzip' }, gzipSync('Now €25')), V, C],
  brotli: [answer(200, { ...html, 'content-encoding': 'br' }, brotliCompressSync('Now €25')), V, C],
  'a charset in the header': [
    answer(200, { 'content-type': 'text/html; charset=windows-1252' }, Buffer.from('Now \x8025', 'latin1')),
    V,
    C,
  ],
  'a charset in the page': [answer(200, html, Buffer.from('<meta charset="iso-8859-15">Now \xa425', 'latin1')), V, C],
  'no charset': [answer(200, html, Buffer.from('Now \x8025', 'latin1')), N, N],
  'behind a cache': [
    (request, response) =>
      response.end(request.headers['cache-control'] === 'no-cache' ? '<meta charset=utf-8>Now €25' : 'Stale'),
    V,
    C,
  ],
  'a redirect to the home page': [redirect('/'), N, N],
  'a redirect to a login': [redirect('/login?next=x'), N, N],
  'a login in its place': ['<form>Sign in <input type="password"></form>', N, N],
  'a forward': ['<meta http-equiv="refresh" content="0; url=/">Moved', N, N],
  'an error page that answers 200': ['<title>Page not found</title>Sorry', N, N],
  'a server error': [answer(503, html, 'Now €25'), N, N],
  'a refusal': [answer(403, html, 'No'), N, N],
  'a cut connection': [(request) => request.destroy(), N, N],
  'a picture': [answer(200, { 'content-type': 'image/png' }, 'Now €25'), N, N],
  'too deep': ['<div>'.repeat(1_000_000), N, N],
  'too large': [answer(200, html, 'x'.repeat(11 << 20)), N, N],
  gone: [answer(404, html, 'Now €25'), C, C],
}

test('a page is judged as a reader sees it, and what cannot be seen is not verified', async () => {
  const pages = Object.values(web).map(([page], n) => [`/${n}`, page])
  const site = await webServer({ ...Object.fromEntries(pages), '/': 'Now €25', '/login?next=x': 'Now €25' })
  const { check } = await desk({ sites: [site] })
  const of = (field) => pages.map(([path]) => ({ kind: 'url', urls: [site.url + path], [field]: 'Now €25' }))
  const [says, lacks] = [verdicts(await check(...of('contains'))), verdicts(await check(...of('absent')))]
  const names = Object.keys(web)
  expect(names.map((name, n) => [name, says[n], lacks[n]])).toEqual(names.map((name) => [name, ...web[name].slice(1)]))
})

test('a redirect may respell an address, but not drop what names the page', async () => {
  const site = await webServer({ '/a': redirect('/a/'), '/a/': 'Here', '/?p=7': redirect('/'), '/': 'Here' })
  const { check } = await desk({ sites: [site] })
  const claims = await check(...['/a', '/?p=7'].map((path) => ({ kind: 'url', urls: [site.url + path] })))
  expect(verdicts(claims)).toEqual([V, N])
})

test('a quote is found in curled marks, and keeps its evidence', async () => {
  const site = await webServer({ '/terms': '<p>We don’t charge for “small” parcels.</p>' })
  const { check } = await desk({ sites: [site] })
  const quote = (text) => ({ kind: 'quote', url: `${site.url}/terms`, text })
  const [found, invented] = await check(quote(`don't charge for "small"`), quote('We don’t charge for any'))
  expect(found).toMatchObject({ verdict: V, checkedAt: expect.stringMatching(/Z$/) })
  expect(found.details.sources).toMatchObject([
    { sha256: expect.stringMatching(/^\w{64}$/), excerpts: [{ before: 'We ', after: ' parcels.' }] },
  ])
  expect(invented).toMatchObject({ verdict: C, evidence: expect.stringContaining('“small” parcels') })
})

test('a site that the role may not fetch is not fetched, and not verified', async () => {
  const site = await webServer({ '/': 'Here' })
  const { check } = await desk()
  expect(await check({ kind: 'url', urls: [site.url] })).toMatchObject([
    { verdict: N, evidence: expect.stringContaining('cannot fetch') },
  ])
  expect(site.requests).toEqual([])
})

test('a whole site is found through its links, its sitemaps and robots.txt, and each page counts once', async () => {
  const other = await webServer({ '/': 'old' })
  const pages = {}
  const site = await webServer(pages)
  const xml = (body) => answer(200, { 'content-type': 'application/xml' }, body)
  Object.assign(pages, {
    '/': `Home <a href="/index.html">.</a> <a href="a#top">.</a> <a href="/dead">.</a> <a href="/out">.</a>
          <a href="${other.url}">.</a> <a href="/?add-to-cart=1">.</a> <a href="mailto:a@b.example">.</a>`,
    '/index.html': 'Home',
    '/a': `<base href="${site.url}/deep/">Fine <a href="b">.</a>`,
    '/deep/b': 'old',
    '/out': redirect(other.url.replace('127.0.0.1', 'localhost')),
    '/robots.txt': answer(200, { 'content-type': 'text/plain' }, `Sitemap: ${site.url}/maps.xml`),
    '/maps.xml': xml(`<sitemapindex><sitemap><loc>${site.url}/posts.xml.gz</loc></sitemap></sitemapindex>`),
    '/posts.xml.gz': answer(
      200,
      { 'content-type': 'application/gzip' },
      gzipSync(`<urlset><url><loc>${site.url}/orphan</loc></url></urlset>`),
    ),
    '/orphan': 'old',
  })
  const { check } = await desk({ sites: [site, other] })
  const everywhere = { kind: 'url', urls: [`${site.url}/a`], wholeSite: true, absent: 'old' }
  const [claim] = await check(everywhere)
  expect(claim.details.summary).toBe(
    `Not so in 2 of 4 pages: ${site.url}/deep/b, ${site.url}/orphan (still holds “old”)`,
  )
  expect([...other.requests, ...site.requests.filter((path) => path.includes('cart'))]).toEqual([])

  Object.assign(pages, { '/deep/b': 'new', '/orphan': answer(500, html) })
  expect(verdicts(await check(everywhere))).toEqual([N])
  pages['/orphan'] = 'new'
  expect(verdicts(await check(everywhere))).toEqual([V])
})
