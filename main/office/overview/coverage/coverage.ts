import type { Covers, Witness } from './covers.ts'
import { clausesOf, hasAny, type Term } from './terms.ts'
import {
  ALL,
  CHANGING,
  DEEDS,
  DETERMINERS,
  EVERYWHERE,
  FILES,
  isAssertion,
  isKnown,
  isKnownVerb,
  LINKS,
} from './vocabulary.ts'
import { MAILS, NEGATIONS, numberIn, PAGES, PREPOSITIONS, SAYING, SITES, SWAPS, TIMES, WRITING } from './vocabulary.ts'
import { wordingGap } from './wordings.ts'

const LONGEST_NOUN = 3
const STATUS = new Set(['http', 'status', 'answer', 'answers', 'return', 'returns'])
const THINGS: [Set<string>, Witness[]][] = [
  [PAGES, ['page', 'file', 'published']],
  [FILES, ['file', 'page', 'receipt']],
  [MAILS, ['mailed']],
]

/** One clause, the sentence that it is part of, and what the check covers. */
interface Reading {
  clause: Term[]
  sentence: Term[]
  covers: Covers
  /** Whether a word is one of those in the covered names and labels, give or take its ending. */
  isLabel: (word: string) => boolean
}

type Gap = string | undefined

/**
 * Why a check that passed does not verify the sentence, or nothing if it does. The sentence must name something that
 * the check covers, and say nothing that it does not: a true but trivial check must not verify a big claim.
 */
export function coverageGap(text: string, covers: Covers): Gap {
  const clauses = clausesOf(text, covers)
  if (!Array.isArray(clauses)) return `it does not cover ${clauses.stray}`
  const sentence = clauses.flat()
  const stem = (word: string): string => word.replace(/(?:ing|ed|es|e|s)$/, '')
  const labels = [...covers.names, ...(covers.labels ?? [])].join(' ').toLowerCase()
  const stems = new Set(labels.match(/\p{L}+/gu)?.map(stem))
  const readings = clauses.map((clause) => ({
    clause,
    sentence,
    covers,
    isLabel: (word: string) => stems.has(stem(word)),
  }))
  if (!readings.some(isAnchored)) return 'the sentence names nothing that it covers'
  for (const reading of readings) {
    const gap =
      numberGap(reading) ??
      deedGap(reading) ??
      unknownWordGap(reading) ??
      borrowedWordGap(reading) ??
      reachGap(reading) ??
      wordingGap(reading.clause, sentence, covers)
    if (gap) return gap
  }
  return undefined
}

const uncovered = ({ written }: Term): string => `it does not cover “${written}”`

function saw({ witnesses }: Covers, any: Witness[]): boolean {
  return any.some((witness) => witnesses.includes(witness))
}

/** "The leasing page" is the name of a page. */
function namesPage(clause: Term[], at: number): boolean {
  const word = clause[at]?.word ?? ''
  return clause[at + 1]?.word === 'page' && word !== '' && numberIn(word) === undefined && !isKnown(word)
}

function isAnchored({ clause }: Reading): boolean {
  return clause.some(({ word }, at) => word === '' || numberIn(word) !== undefined || namesPage(clause, at))
}

/** A number must be one that the check counted, and of the same thing. */
function numberGap({ clause, sentence, covers, isLabel }: Reading): Gap {
  for (const [at, term] of clause.entries()) {
    const number = numberIn(term.word)
    if (number === undefined) continue
    const [before, noun] = [clause.slice(0, at), clause.slice(at + 1, at + 1 + LONGEST_NOUN)]
    const wordings =
      [clause, sentence].map((terms) => terms.flatMap((one) => one.wording ?? [])).find((some) => some.length > 0) ??
      covers.wordings ??
      []
    const isFrequency = /^(?:once|twice)$/.test(term.word) || TIMES.has(noun[0]?.word ?? '')
    const isStatus = !noun[0] || noun[0].name || PREPOSITIONS.has(noun[0].word)
    const holders = clause.find((one) => one.wording?.onlyIn)?.wording?.onlyIn
    const isThings =
      THINGS.some(([nouns, witnesses]) => hasAny(noun, nouns) && saw(covers, witnesses)) ||
      (saw(covers, ['file']) &&
        (hasAny(before, WRITING) ||
          noun.some(({ word }) => word === 'exist' || (word && !isKnown(word) && isLabel(word)))))
    const counted = isFrequency
      ? wordings.some(({ times, present }) => (present ? times : 0) === number)
      : (isThings &&
          (holders ? [holders.filter((name) => name !== covers.folder).length] : (covers.counts ?? [])).includes(
            number,
          )) ||
        (isStatus && hasAny(before, STATUS) && number === 200 && saw(covers, ['page']))
    if (!counted) return `it does not cover the number ${term.written}`
  }
  return undefined
}

/** "Sent" needs a receipt, "live" a page, and "updated" a look at the words or the date. */
function deedGap({ clause, sentence, covers }: Reading): Gap {
  for (const [at, term] of clause.entries()) {
    // In "the published page" the word only says which page.
    if (DETERMINERS.has(clause[at - 1]?.word ?? '') && term.word !== 'live') continue
    const needs = DEEDS.find(([deeds]) => deeds.has(term.word))?.[1]
    if (needs && !saw(covers, needs))
      return needs.some((one) => one === 'receipt' || one === 'mailed' || one === 'published')
        ? `there is no receipt in it for “${term.written}”`
        : uncovered(term)
    if (needs && hasAny(clause, NEGATIONS) && !clause.some((one) => one.wording) && !hasAny(clause, SAYING))
      return `it cannot show that something is not ${term.word}`
    if (!CHANGING.has(term.word)) continue
    const readIt = sentence.some((one) => one.wording) || (hasAny(sentence, SAYING) && covers.wordings?.length)
    const isPlainChange =
      /^(?:changed|updated|edited|revised|rewr)/.test(term.word) &&
      clause.every(({ word }) => !word || isKnown(word) || numberIn(word) !== undefined)
    if (!readIt && !(isPlainChange && saw(covers, ['fresh']))) return uncovered(term)
  }
  return undefined
}

/** A word that the office does not know may be the noun for something covered. It may not be what is said of it. */
function unknownWordGap(reading: Reading): Gap {
  const { clause, covers, isLabel } = reading
  const isUnknown = (term: Term | undefined): boolean =>
    !!term?.word && !isKnown(term.word) && numberIn(term.word) === undefined
  let length = 0
  for (const [at, term] of clause.entries()) {
    length = isUnknown(term) ? length + 1 : 0
    if (length === 0) continue
    const [before, after] = [clause[at - 1], clause[at + 1]]
    // A receipt bears out the very thing that was asked for, as one for POST /refunds does "refunded".
    if (saw(covers, ['receipt']) && !saw(covers, ['mailed', 'published']) && isLabel(term.word)) {
      length = 0
      continue
    }
    const describes = DETERMINERS.has(before?.word ?? '') && term.word.endsWith('ed')
    const isSaidOf =
      !!before &&
      (before.word === ''
        ? !DETERMINERS.has(clause[at - 2]?.word ?? '')
        : [LINKS, NEGATIONS, PAGES, FILES, SITES].some((words) => words.has(before.word)))
    const isVerb =
      DETERMINERS.has(after?.word ?? '') ||
      (!!after?.name && !saw(covers, ['commit']) && length > 1 && !DETERMINERS.has(clause[at - length]?.word ?? ''))
    const isStranger = namesPage(clause, at) || (saw(covers, ['receipt']) && at > 0 && /^\p{Lu}/u.test(term.written))
    const isAboutContent =
      saw(covers, ['page']) && !covers.wordings?.length && clause.slice(at).some(({ word }) => word === 'on')
    const stands =
      (describes || !isAssertion(term.word)) &&
      /^\p{L}/u.test(term.word) &&
      !isSaidOf &&
      !isVerb &&
      length <= LONGEST_NOUN &&
      // Unless the clause has a verb that the office knows, this word may be its verb.
      (clause.some(({ word }) => isKnownVerb(word)) || (namesPage(clause, at) && isLabel(term.word))) &&
      (!isAboutContent || namesPage(clause, at)) &&
      (isLabel(term.word) || (isAnchored(reading) && !isStranger))
    if (!stands) return uncovered(term)
  }
  return undefined
}

/** A file that holds the words "the customer was refunded", or is named so, does not make it so. */
function borrowedWordGap({ clause, sentence, covers }: Reading): Gap {
  const isAboutText = [SAYING, SWAPS, CHANGING, NEGATIONS].some((words) => hasAny(sentence, words))
  for (const term of clause) {
    if (term.word || (term.wording && isAboutText)) continue
    const hasPlace =
      sentence.some((one) => one.name) || hasAny(sentence, FILES) || hasAny(sentence, PAGES) || hasAny(sentence, TIMES)
    if (term.wording && !hasPlace && !saw(covers, ['page'])) return 'words in a file do not make them true'
    if (term.quoted || saw(covers, ['command']) || (term.name && /^\S*[./@]\S*$/.test(term.written))) continue
    const words = term.written.toLowerCase().match(/\p{L}+/gu) ?? []
    const deed =
      words.find((word) => isAssertion(word) && word !== 'over') ??
      words.find((word) => DEEDS.some(([deeds, needs]) => deeds.has(word) && !saw(covers, needs)))
    if (deed) return `it does not cover “${deed}”`
  }
  return undefined
}

/** "Everywhere" is borne out only where the office chose what to look at. */
function reachGap({ clause, sentence, covers }: Reading): Gap {
  const places = sentence.filter(({ name, site }) => name && !site)
  const counted = sentence.some(
    ({ word }, at) =>
      numberIn(word) !== undefined && !/^(?:once|twice)$/.test(word) && !TIMES.has(sentence[at + 1]?.word ?? ''),
  )
  const onSite = clause.some(({ word, site }) => site || /^(?:site|website|web|shop|blog|site-?wide)$/.test(word))
  if (onSite && !saw(covers, ['page', 'receipt'])) return 'it did not look at the live site'
  const isAboutAll =
    hasAny(clause, EVERYWHERE) ||
    (hasAny(clause, ALL) && !counted && places.length < 2) ||
    // That something is gone from a site, or there so often, is said of every page.
    ((onSite || hasAny(clause, SITES)) &&
      places.length === 0 &&
      !counted &&
      clause.some(
        ({ word, wording }) =>
          NEGATIONS.has(word) || SWAPS.has(word) || wording?.present === false || numberIn(word) !== undefined,
      ))
  const isEverywhere = covers.everywhere || places.some(({ name }) => name === covers.folder)
  return isAboutAll && !isEverywhere ? 'it looked only where its author chose, and not everywhere' : undefined
}
