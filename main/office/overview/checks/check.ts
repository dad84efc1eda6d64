import { setImmediate } from 'node:timers/promises'
import { z } from 'zod'
import { Refusal } from '../../refusal.ts'
import type { Actor } from '../../tools/tool.ts'
import { NOTHING, type Covers } from '../coverage/covers.ts'
import { normalise, type Excerpt } from '../text.ts'

export type Outcome = 'passed' | 'failed' | 'unchecked'

/** One page or file that the office looked at. */
export interface Source {
  /** Its address or path. */
  name: string
  title?: string | undefined
  outcome: Outcome
  note: string
  sha256?: string
  excerpts?: Excerpt[]
}

export interface Result {
  /** "unchecked" means that the office could not look, which is no evidence either way. */
  outcome: Outcome
  /** What was found, in one line for the owner. */
  summary: string
  sources: Source[]
  covers: Covers
  /** Part of the change was seen live, so what is missing is not just a deploy that takes its time. */
  arrived?: boolean
}

export function unchecked(summary: string): Result {
  return { outcome: 'unchecked', summary, sources: [], covers: NOTHING }
}

export interface CheckKind<Check> {
  schema: z.ZodType<Check>
  /** What a pass means, in the owner's words. */
  statement(check: Check): string
  run(check: Check, actor: Actor): Promise<Result>
}

export const LONGEST_CHECK_MS = 180_000

/** For a check that reads many files. Await it after each: it lets the screens have their turn, and keeps the time limit. */
export function pacer(): () => Promise<void> {
  const began = performance.now()
  let rested = began
  return async () => {
    if (performance.now() - rested < 10) return
    await setImmediate()
    rested = performance.now()
    if (rested - began > LONGEST_CHECK_MS) throw new Refusal(`it took more than ${LONGEST_CHECK_MS / 60_000} minutes`)
  }
}

export const wording = z
  .string()
  .max(2000)
  .refine((text) => normalise(text) !== '', 'must not be empty')
