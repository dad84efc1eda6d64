// Whether a sentence says of each wording what the check found: that it is there or gone, how often, and where.
import type { Covers } from './covers.ts'
import { hasAny, type Term } from './terms.ts'
import { ALL, CHANGING, EVERYWHERE, NEGATIONS, numberIn, SAYING, SWAPS } from './vocabulary.ts'

const TOWARDS = new Set(['with', 'to', 'by', 'for', 'into'])
const SUMS = new Set(['total', 'across'])

/** A wording so slight that finding it bears out nothing unless the sentence quotes it. */
function isSlight(text: string): boolean {
  return text.length < 8 && !/\d/.test(text)
}

function negations(terms: Term[]): number {
  const denies = ({ word }: Term): boolean => NEGATIONS.has(word) || numberIn(word) === 0
  // "isn't" is two terms.
  return terms.filter((term) => denies(term) && term.word !== 't').length
}

/** Whether the clause says that the wording at this place is gone. */
function saysGone(clause: Term[], at: number): boolean {
  const previous = clause.findLastIndex((term, index) => index < at && term.wording)
  const next = clause.findIndex((term, index) => index > at && term.wording)
  const before = clause.slice(previous + 1, at)
  const after = clause.slice(at + 1, next < 0 ? undefined : next)
  const lead = before.map(({ word }) => word).join(' ')
  if (/\b(?:instead of|replaces|replacing)\b/.test(lead)) return true
  const changes = [SWAPS, CHANGING].some((verbs) => hasAny([...before, ...after], verbs)) || lead.endsWith('from')
  if (next >= 0) return negations(before) > 0 || (changes && hasAny(after, TOWARDS))
  const isTheNewOne = TOWARDS.has(before.at(-1)?.word ?? '') || previous >= 0
  return negations([...before, ...after]) > 0 || (!isTheNewOne && hasAny([...before, ...after], SWAPS))
}

export function wordingGap(clause: Term[], sentence: Term[], { wordings = [] }: Covers): string | undefined {
  const mentioned = clause.flatMap((term) => term.wording ?? [])
  const named = (present: boolean): boolean =>
    wordings.some(
      (one) => one.present === present && (!isSlight(one.text) || sentence.some((term) => term.wording === one)),
    )
  const denials = negations(clause)
  if (denials > 1) return 'it cannot bear out a double negative'
  if (denials > 0 && hasAny(clause, new Set([...SWAPS, ...CHANGING]))) return 'it cannot show that nothing was changed'
  if ((denials > 0 || hasAny(clause, SWAPS)) && !named(false)) return 'it did not look for anything that should be gone'
  if (mentioned.length === 0) {
    const isAboutText = hasAny(clause, SAYING) || clause.some(({ word }) => word === 'old')
    if (denials > 0 && !isAboutText) return 'the sentence does not name the wording that is gone'
    if (denials === 0 && hasAny(clause, SAYING) && !hasAny(clause, SWAPS) && !named(true))
      return 'it did not look for the words that the sentence means'
  }
  for (const [at, { wording }] of clause.entries()) {
    if (!wording) continue
    if (saysGone(clause, at) === wording.present)
      return `it found “${wording.text}” ${wording.present ? 'there' : 'gone'}, which the sentence does not say`
    if (clause[at - 1]?.word === 'under') return 'it does not cover “under”'
    if (wording.inEach && hasAny(clause, SUMS)) return 'it counted in each place, and not in all together'
    const { onlyIn } = wording
    if (!onlyIn) continue
    const elsewhere = sentence.some(({ name, site }) => name && !site && !onlyIn.includes(name) && !isHome(name))
    const inAll =
      mentioned.length === 1 &&
      (hasAny(clause, EVERYWHERE) ||
        hasAny(clause, ALL) ||
        clause.some((term) => term.name && !term.site && !onlyIn.includes(term.name)))
    if (elsewhere || inAll) return `it found “${wording.text}” in only some of those places`
  }
  return undefined
}

/** A site's first address often stands for all of it. */
function isHome(name: string): boolean {
  return URL.parse(name)?.pathname === '/'
}
