import { normalise, occurrences } from '../text.ts'
import type { Covers, Wording } from './covers.ts'
import { isKnown } from './vocabulary.ts'

/** A word of a sentence, or a mention of something that the check covers. */
export interface Term {
  /** In lower case, and empty for a mention. */
  word: string
  written: string
  name?: string
  /** The name stands for a whole site, and not for one of its pages. */
  site?: boolean
  wording?: Wording
  quoted?: boolean
}

const FIRST_MARK = 0xe000
const MARK = String.raw`[\ue000-\uf8ff]`
const QUOTED_MARK = new RegExp(String.raw`["“„«‘'\x60](${MARK})[.,]?["“”»’'\x60]`, 'gu')
const QUOTATION = /["“„«`][^"“”«»`]+["“”»`]|(?<![\p{L}\p{N}])['‘][^'‘’]+['’](?![\p{L}\p{N}])/u
const ADDRESS = /https?:\/\/\S+|[^\s(),;]*(?:[\p{L}\p{N}][@.]|[/\\])[\p{L}][^\s(),;]*/u
const TERM = new RegExp(
  String.raw`${MARK}|[\p{Sc}#]?[\p{L}\p{N}]+(?:(?:-|(?<=\d)[.,:](?=\d))[\p{L}\p{N}]+)*(?: ?[\p{Sc}%](?![\d ]*\d))?|[^\s:'’-]`,
  'gu',
)
const CLAUSE_ENDS = new Set(', ; . ! ( ) — – & and so then while because'.split(' '))

/** The ways in which a sentence may name something: an address also by its path or site, a file by its name. */
function spellingsOf(name: string): [string, Partial<Term>][] {
  const url = /^https?:/.test(name) ? URL.parse(name) : null
  const path = url ? url.pathname + url.search : /^\S+\/\S+$/.test(name) ? name : ''
  const whole = url
    ? [url.href, url.host + path, path].flatMap((one) => [one, one.replace(/\/$/, '')])
    : [name, `./${name}`, `${name}/`]

  const tails = [path.replace(/^\.?\//, ''), path.split('/').at(-1) ?? ''].filter((tail) => /[./]./.test(tail))
  const sites = url && path !== '/' ? [`${url.origin}/`, url.origin, url.host] : []
  return [
    ...[...whole, ...tails].map((one): [string, Partial<Term>] => [one, { name }]),
    ...sites.map((one): [string, Partial<Term>] => [one, { name, site: true }]),
  ]
}

/** Longest first. Where two are spelled alike, a wording comes before a name, and a page before its site. */
function mentionable({ names, wordings = [] }: Covers): [string, Partial<Term>][] {
  const ofNames = names.flatMap(spellingsOf)
  return [
    ...wordings.map((wording): [string, Partial<Term>] => [wording.text, { wording }]),
    ...ofNames.filter(([, term]) => !term.site),
    ...ofNames.filter(([, term]) => term.site),
  ]
    .map(([spelling, term]): [string, Partial<Term>] => [normalise(spelling), term])
    .filter(([spelling]) => /[\p{L}\p{N}]/u.test(spelling))
    .toSorted(([a], [b]) => b.length - a.length)
}

/** The sentence as clauses of terms, or else the first quotation, address or file in it that the check does not cover. */
export function clausesOf(sentence: string, covers: Covers): Term[][] | { stray: string } {
  const mentions: Term[] = []
  let rest = normalise(sentence).replaceAll(new RegExp(MARK, 'gu'), '?')
  for (const [spelling, term] of mentionable(covers)) {
    for (const at of occurrences(rest, spelling).toReversed()) {
      const [before, after] = [rest.slice(0, at), rest.slice(at + spelling.length)]
      // It is only a piece of a longer word, name or address.
      if (/[\p{L}\p{N}][-_./@]?$|[\p{Sc}/]$/u.test(before.slice(-2)) || /^[-_./@?=]?[\p{L}\p{N}]/u.test(after)) continue
      // A check for "the" covers no "the" but a quoted one.
      if (term.wording && isKnown(spelling.toLowerCase()) && !/["“„«‘'`]$/.test(before)) continue
      rest = before + String.fromCharCode(FIRST_MARK + mentions.length) + after
      mentions.push({ word: '', written: spelling, ...term })
    }
  }
  const mentionAt = (mark: string): Term | undefined => mentions[mark.charCodeAt(0) - FIRST_MARK]
  rest = rest.replaceAll(QUOTED_MARK, (_, mark: string) => {
    Object.assign(mentionAt(mark) ?? {}, { quoted: true })
    return ` ${mark} `
  })
  const stray = (QUOTATION.exec(rest) ?? ADDRESS.exec(rest))?.[0]
  if (stray) return { stray: stray.replaceAll(new RegExp(MARK, 'gu'), (mark) => mentionAt(mark)?.written ?? '') }

  const clauses: Term[][] = [[]]
  for (const [written] of rest.replaceAll(/→|->/g, ' changed to ').matchAll(TERM)) {
    const word = written.toLowerCase()
    if (CLAUSE_ENDS.has(word)) clauses.push([])
    else clauses.at(-1)?.push(mentionAt(written) ?? { word, written })
  }
  return clauses.filter((clause) => clause.length > 0)
}

export function hasAny(terms: Term[], words: Set<string>): boolean {
  return terms.some(({ word }) => words.has(word))
}
