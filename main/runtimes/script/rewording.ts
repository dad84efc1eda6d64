import { decodeHTML, escapeText } from 'entities'
import { leftovers, normalise } from '../../office/overview/text.ts'

export interface Rewording {
  from: string
  to: string
}

const QUOTED = /["“„«]([^"“”«»]+)["“”»]|(?<!\w)['‘](.+?)['’](?!\w)/g
const PLAIN =
  /\b(?:change|replace|swap)\s+(.+?)\s+(?:to|with|by|into|for)\s+(.+?)(?:\s+(?:everywhere|on every page|on the (?:whole )?site)\b.*|\.?)$/im

/** The old and the new wording in a request such as: Change "this" to "that" everywhere. */
export function rewordingIn(request: string): Rewording | undefined {
  const quoted = [...request.matchAll(QUOTED)].map((match) => match[1] ?? match[2] ?? '')
  const [from, to] = (quoted.length >= 2 ? quoted : (PLAIN.exec(request)?.slice(1) ?? [])).map(normalise)
  return from && to && from !== to ? { from, to } : undefined
}

/** Changes the text of a page's body and none of its markup. */
export function reword(html: string, { from, to }: Rewording): string {
  const start = Math.max(0, html.indexOf('<body'))
  const body = html.slice(start).replaceAll(/(?<=>)[^<]+/g, (written) => {
    const text = decodeHTML(written)
    const places = leftovers(text, from, to)
    if (places.length === 0) return written
    return escapeText(places.reduceRight((rest, at) => rest.slice(0, at) + to + rest.slice(at + from.length), text))
  })
  return html.slice(0, start) + body
}
