import { Parser } from 'htmlparser2'

const UNSEEN = new Set(['script', 'style', 'template', 'noscript', 'title', 'iframe', 'datalist', 'desc'])
const INLINE = new Set(
  'a abbr b bdi bdo cite code data del dfn em font i ins kbd label mark q s samp small span strong sub sup time u var wbr'.split(
    ' ',
  ),
)

export interface Page {
  title: string
  /** What a reader sees, with a line for each block. */
  text: string
  links: { href: string; text: string }[]
}

function isHidden(name: string, attributes: Record<string, string>): boolean {
  return (
    UNSEEN.has(name) ||
    'hidden' in attributes ||
    /display\s*:\s*none|visibility\s*:\s*hidden/i.test(attributes.style ?? '')
  )
}

/** Inline tags do not split a word, and text in scripts, comments and hidden elements is left out. */
export function readHtml(html: string): Page {
  const page: Page = { title: '', text: '', links: [] }
  const open: { name: string; hidden: boolean }[] = []
  let link: Page['links'][number] | undefined
  const edge = (name: string, hidden: boolean | undefined): void => {
    if (!hidden && !INLINE.has(name)) page.text += name === 'td' || name === 'th' ? ' ' : '\n'
  }
  const parser = new Parser({
    onopentag(name, attributes) {
      const hidden = open.at(-1)?.hidden || isHidden(name, attributes)
      open.push({ name, hidden })
      edge(name, hidden)
      if (name === 'a' && attributes.href) page.links.push((link = { href: attributes.href, text: '' }))
    },
    onclosetag(name) {
      edge(name, open.pop()?.hidden)
      if (name === 'a') link = undefined
    },
    ontext(text) {
      const inside = open.at(-1)
      if (inside?.name === 'title' && open.at(-2)?.name !== 'svg') page.title += text
      if (inside?.hidden) return
      page.text += text.replaceAll(/\s+/g, ' ')
      if (link) link.text += text
    },
  })
  parser.end(html)
  const lines = page.text.split('\n').map((line) => line.trim())
  return { ...page, title: page.title.trim(), text: lines.filter(Boolean).join('\n') }
}
