import { hash } from 'node:crypto'
import { z } from 'zod'
import { listSome, plural } from '../../wording.ts'
import { excerptAt, leftovers, normalise, occurrences } from '../text.ts'
import { wording, type Result, type Source } from './check.ts'

/** What the text of each page or file is held against. */
export const expectationFields = {
  contains: wording.optional(),
  count: z.int().nonnegative().optional().describe('Exactly how often each holds `contains`'),
  absent: wording.optional(),
  replacedBy: wording.optional().describe('With absent: the new wording, which at least one must hold'),
}

export type Expectations = z.infer<z.ZodObject<typeof expectationFields>>

export function requireCompanions(
  { contains, count, absent, replacedBy }: Expectations,
  context: z.RefinementCtx,
): void {
  if (count !== undefined && !contains)
    context.addIssue({ code: 'custom', path: ['count'], message: 'needs "contains" beside it' })
  if (replacedBy && !absent)
    context.addIssue({ code: 'custom', path: ['replacedBy'], message: 'needs "absent" beside it' })
}

export function asksForText({ contains, absent }: Expectations): boolean {
  return contains !== undefined || absent !== undefined
}

export interface Examined extends Source {
  /** How often it holds `replacedBy`. */
  replacements?: number
}

export function examine(
  seen: { name: string; title?: string; bytes: Buffer; text: string },
  wanted: Expectations,
): Examined {
  const text = normalise(seen.text)
  const [contains, absent, replacedBy] = [wanted.contains, wanted.absent, wanted.replacedBy].map(
    (one) => one && normalise(one),
  )
  const about = { name: seen.name, title: seen.title || undefined, sha256: hash('sha256', seen.bytes) }
  const shown = (places: number[], of = ''): Source['excerpts'] & {} =>
    places.slice(0, 3).map((at) => excerptAt(text, at, of.length))

  const left = absent ? leftovers(text, absent, replacedBy) : []
  if (left.length > 0)
    return { ...about, outcome: 'failed', note: `still holds “${absent}”`, excerpts: shown(left, absent) }
  const found = occurrences(text, contains ?? '')
  if (contains && (wanted.count === undefined ? found.length === 0 : found.length !== wanted.count)) {
    if (found.length === 0)
      return { ...about, outcome: 'failed', note: `does not hold “${contains}”`, excerpts: [excerptAt(text, 0, 0)] }
    const note = `holds “${contains}” ${plural(found.length, 'time')}, not ${wanted.count}`
    return { ...about, outcome: 'failed', note, excerpts: shown(found, contains) }
  }
  const replaced = occurrences(text, replacedBy ?? '')
  const excerpts = [...shown(found, contains), ...shown(replaced, replacedBy)]
  return { ...about, outcome: 'passed', note: 'agrees', excerpts, replacements: replaced.length }
}

/** The words after "each page", such as: holds “a” 2 times, and does not hold “b”. */
export function expectationWords({ contains, count, absent, replacedBy }: Expectations): string[] {
  return [
    ...(contains ? [`holds “${contains}”${count === undefined ? '' : ` ${plural(count, 'time')}`}`] : []),
    ...(absent ? [replacedBy ? `has “${absent}” replaced by “${replacedBy}”` : `does not hold “${absent}”`] : []),
  ]
}

/** One source that disagrees contradicts; one that could not be seen leaves the whole unchecked. */
export function conclude(sources: Examined[], noun: string, wanted: Expectations): Result {
  const { contains, count, absent, replacedBy } = wanted
  const all = plural(sources.length, noun)
  const failed = sources.filter((source) => source.outcome === 'failed')
  const unchecked = sources.filter((source) => source.outcome === 'unchecked')
  const ordered = [...failed, ...unchecked, ...sources.filter((source) => source.outcome === 'passed')]
  const told = (some: Source[]): string =>
    listSome(
      [...Map.groupBy(some, (source) => source.note)].map(
        ([note, same]) =>
          `${listSome(
            same.map((one) => one.name),
            20,
          )} (${note})`,
      ),
      5,
    )
  const finding = (outcome: Result['outcome'], summary: string): Result => ({
    outcome,
    summary,
    sources: ordered,
    covers: [],
  })

  if (failed.length > 0) return finding('failed', `Not so in ${failed.length} of ${all}: ${told(failed)}`)
  if (unchecked.length > 0)
    return finding('unchecked', `Could not check ${unchecked.length} of ${all}: ${told(unchecked)}`)
  const replacements = sources.reduce((sum, source) => sum + (source.replacements ?? 0), 0)
  if (replacedBy && replacements === 0) return finding('failed', `“${replacedBy}” is not in any of the ${all}`)
  const words = expectationWords(wanted)
  const named = [contains, count, absent, absent && 0, replacedBy, replacedBy && replacements].filter(
    (one) => one !== undefined,
  )
  return {
    ...finding(
      'passed',
      `Looked at ${all}: ${sources.length === 1 ? 'it' : 'each'} ${words.join(', and ') || 'is there'}`,
    ),
    covers: [...sources.map((source) => source.name), sources.length, ...named],
  }
}
