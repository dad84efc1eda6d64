import type { z } from 'zod'
import { isShallow } from '../office/depth.ts'

const LARGEST = 1 << 20
const DEEPEST = 32

/** For free-form JSON in an action, all of which the owner must be able to read. */
export function withinSize<Schema extends z.ZodType>(schema: Schema): Schema {
  return schema.refine(
    (value) => isShallow(value, DEEPEST) && (JSON.stringify(value) ?? '').length <= LARGEST,
    `must be at most ${LARGEST >> 20} MB, and ${DEEPEST} levels deep`,
  )
}
