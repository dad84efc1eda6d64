import { z } from 'zod'
import type { Actor } from '../../tools/tool.ts'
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
  /** The addresses, files, wordings, recipients and counts that a pass is evidence of. */
  covers: (string | number)[]
  /** The office chose what to look at, so a pass is evidence of "everywhere". */
  exhaustive?: boolean
}

export interface CheckKind<Check> {
  schema: z.ZodType<Check>
  /** What a pass means, in the owner's words. */
  statement(check: Check): string
  run(check: Check, actor: Actor): Promise<Result>
}

export const wording = z
  .string()
  .max(2000)
  .refine((text) => normalise(text) !== '', 'must not be empty')
