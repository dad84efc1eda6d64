import { DomUtils, parseDocument } from 'htmlparser2'
import PQueue from 'p-queue'
import { messageOf } from '../../refusal.ts'
import type { Actor } from '../../tools/tool.ts'
import { parseAddress } from '../../web/addresses.ts'
import { download, type Download } from '../../web/download.ts'
import { readHtml } from '../../web/html.ts'
import type { Result } from './check.ts'
import { asksForText, conclude, examine, type Examined } from './expectations.ts'
import type { UrlCheck } from './url.ts'

const AT_ONCE = 16
const MOST_PAGES = 2000
const NOT_A_PAGE = /\.(?:png|jpe?g|gif|webp|avif|svg|ico|css|js|zip|gz|mp[34]|webm|woff2?|pdf)$/i

/** Fetches the pages of a check and, for a whole site, those that its sitemap and links lead to. */
export async function checkPages(check: UrlCheck, actor: Actor): Promise<Result> {
  const queue = new PQueue({ concurrency: AT_ONCE })
  const pages = new Map<string, Examined | undefined>()
  let cutShort = false

  const visit = (url: URL, named: boolean): void => {
    if (pages.has(url.href)) return
    cutShort ||= pages.size >= MOST_PAGES
    if (cutShort) return
    pages.set(url.href, undefined)
    void queue.add(async () => pages.set(url.href, await look(url, named)))
  }
  const follow = (links: string[], from: URL): void => {
    for (const link of links) {
      const url = URL.parse(link, from)
      if (url?.origin !== from.origin || url.username || NOT_A_PAGE.test(url.pathname)) continue
      visit(parseAddress(url.href), false)
    }
  }
  const look = async (url: URL, named: boolean): Promise<Examined | undefined> => {
    const name = url.href
    try {
      const got = await download(actor, url)
      const gone = got.status === 404 || got.status === 410
      // A dead link, or one that leads to a picture, says nothing about the site's wording.
      if (!named && (gone || (got.status < 300 && !/html|xml|^text\//.test(got.type)))) return undefined
      if (got.status >= 300) return { name, outcome: gone ? 'failed' : 'unchecked', note: `answers ${got.status}` }
      if (!named && got.type.endsWith('/xml')) {
        follow(sitemapLinks(got), got.url)
        return undefined
      }
      if (named && !isSamePage(url, got.url))
        return { name, outcome: 'unchecked', note: `redirects to ${got.url.href}` }
      if (!/html|xml|json|^text\//.test(got.type)) {
        return asksForText(check)
          ? { name, outcome: 'unchecked', note: 'is not text' }
          : examine({ name, bytes: got.bytes, text: '' }, check)
      }
      const page = got.type.includes('html') ? readHtml(got.text()) : { title: '', text: got.text(), links: [] }
      if (check.wholeSite)
        follow(
          page.links.map((link) => link.href),
          got.url,
        )
      if (!page.text && asksForText(check)) return { name, outcome: 'unchecked', note: 'shows no text without scripts' }
      return examine({ name, bytes: got.bytes, ...page }, check)
    } catch (error) {
      return { name, outcome: 'unchecked', note: messageOf(error) }
    }
  }

  const starts = check.urls.map((address) => parseAddress(address))
  for (const url of starts) visit(url, true)
  if (check.wholeSite) for (const url of starts) follow(['/', '/sitemap.xml'], url)
  await queue.onIdle()
  const sources = [...pages.values()]
    .filter((page) => page !== undefined)
    .toSorted((a, b) => a.name.localeCompare(b.name))
  if (cutShort)
    sources.push({ name: 'the rest of the site', outcome: 'unchecked', note: `it has more than ${MOST_PAGES} pages` })
  return { ...conclude(sources, 'page', check), exhaustive: check.wholeSite ?? false }
}

function sitemapLinks(got: Download): string[] {
  return DomUtils.getElementsByTagName('loc', parseDocument(got.text(), { xmlMode: true })).map((loc) =>
    DomUtils.textContent(loc).trim(),
  )
}

/** A redirect may change the spelling of an address. One that leads elsewhere, such as to a login, is not the page. */
function isSamePage(asked: URL, reached: URL): boolean {
  const plain = ({ hostname, pathname }: URL): string =>
    hostname.replace(/^www\./, '') + pathname.toLowerCase().replace(/(?:\/index)?\.(?:html?|php)$|\/$/, '')
  return plain(asked) === plain(reached)
}
