import { z } from 'zod'
import { updateIndexes } from '../../office/search/indexes.ts'
import { search as find } from '../../office/search/search.ts'
import { procedure, router } from './trpc.ts'

/** A search answers with what has been indexed after this long. */
const PATIENCE_MS = 50

export const search = router({
  /** `whole` is false while the newest rows are not yet indexed. With `wait`, it is always true. */
  find: procedure
    .input(
      z.object({ text: z.string().max(500), limit: z.int().min(1).max(200).default(8), wait: z.boolean().optional() }),
    )
    .query(async ({ ctx: { office }, input }) => {
      const whole = await updateIndexes(office, input.wait ? Infinity : PATIENCE_MS)
      return { whole, hits: find(office, input.text, input.limit) }
    }),
})
