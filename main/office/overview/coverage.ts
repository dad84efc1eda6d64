import type { Result } from './checks/check.ts'
import { normalise, occurrences } from './text.ts'

const NUMBER_WORDS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty'.split(
    ' ',
  )

/** Quoted wordings, addresses, mail addresses, paths, and names of files or sites. */
const NAMES =
  /["“„«][^"“”«»]+["“”»]|(?<!\w)['‘][^'‘’]+['’](?!\w)|[^\s"“”(),;]*[\p{L}\p{N}][@./]\p{L}[^\s"“”(),;]*[\p{L}\p{N}/]|https?:\/\/\S+/gu
const NUMBERS = new RegExp(String.raw`\d+(?:[.,]\d+)*|\b(?:${NUMBER_WORDS.join('|')}|once|twice)\b`, 'gi')
const EVERYWHERE =
  /\b(?:everywhere|nowhere|anywhere|site-?wide|throughout|(?:whole|entire) (?:web)?site|(?:all|every) (?:the )?(?:pages?|posts?|files?))\b/i

function valueOf(number: string): number {
  const word = number.toLowerCase()
  return (
    { once: 1, twice: 2 }[word] ??
    (NUMBER_WORDS.includes(word) ? NUMBER_WORDS.indexOf(word) : Number(word.replaceAll(',', '')))
  )
}

/** The ways in which a sentence may name something: an address also by its path or site, a file by its name. */
function spellingsOf(subject: string): string[] {
  const url = /^https?:/.test(subject) ? URL.parse(subject) : null
  const path = url ? url.pathname : /^\S+\/\S+$/.test(subject) ? subject : ''
  const fileName = path.split('/').at(-1) ?? ''
  const ofAddress = url
    ? [subject.replace(/\/$/, ''), url.origin, url.host + path.replace(/\/$/, ''), url.host, path, path.slice(1)]
    : []
  return [normalise(subject), ...ofAddress, fileName.includes('.') ? fileName : ''].filter((one) =>
    /[\p{L}\p{N}]/u.test(one),
  )
}

/** Takes each mention of a spelling out of the sentence, unless it is only a piece of a longer word, name or address. */
function withoutMentions(sentence: string, spelling: string): string {
  return occurrences(sentence, spelling).reduceRight((rest, at) => {
    const [before, after] = [rest.slice(0, at), rest.slice(at + spelling.length)]
    const joined = /[\p{L}\p{N}][-_./@]?$/u.test(before) || /^[-_./@]?[\p{L}\p{N}]/u.test(after)
    return joined ? rest : `${before}\0${after}`
  }, sentence)
}

/**
 * Why a check that passed does not verify the sentence, or nothing if it does. The sentence must name something that
 * the check covers, and nothing that it does not: a true but trivial check must not verify a big claim.
 */
export function coverageGap(sentence: string, { covers, exhaustive }: Result): string | undefined {
  const spellings = new Set(covers.flatMap((subject) => (typeof subject === 'string' ? spellingsOf(subject) : [])))
  const rest = [...spellings].toSorted((a, b) => b.length - a.length).reduce(withoutMentions, normalise(sentence))
  const stray = rest.match(NAMES)?.find((name) => /[\p{L}\p{N}]/u.test(name))
  if (stray) return `The check passed, but does not cover ${stray.includes('\0') ? 'all of the quoted wording' : stray}`
  const numbers = rest.match(NUMBERS) ?? []
  const strayNumber = numbers.find((number) => !covers.includes(valueOf(number)))
  if (strayNumber) return `The check passed, but does not cover the number ${strayNumber}`
  if (EVERYWHERE.test(rest) && !exhaustive)
    return 'The check passed, but looked only where its author chose, and not everywhere'
  if (!rest.includes('\0') && numbers.length === 0)
    return 'The check passed, but the sentence names nothing that it covers'
  return undefined
}
