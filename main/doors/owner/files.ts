import { z } from 'zod'
import { diffOf, editsOf, undoEdits } from '../../office/files/changes.ts'
import { acceptUnexplained, findUnexplained, listUnexplained } from '../../office/files/unexplained.ts'
import { id, procedure, router } from './trpc.ts'

const path = z.string().min(1).max(4096)
const unexplained = z.object({ area: path, through: z.int() })
const whose = z.union([z.object({ job: id }), unexplained])
const version = z
  .string()
  .regex(/^(?:[\da-f]{64}|\d+ -?\d+)$/)
  .nullable()

export const changes = router({
  list: procedure.input(whose).query(({ ctx, input }) => editsOf(ctx.office, input)),
  diff: procedure
    .input(z.object({ before: version, after: version }))
    .query(async ({ ctx, input }) => (await diffOf(ctx.office, input)) ?? null),
  /** Without `paths`, all of them. */
  undo: procedure
    .input(z.object({ of: whose, paths: z.array(path).optional() }))
    .mutation(({ ctx, input }) => undoEdits(ctx.office, input.of, input.paths)),
  /** With `look`, it goes through the folders first. */
  unexplained: procedure
    .input(z.object({ look: z.boolean().optional() }))
    .query(({ ctx, input }) => (input.look ? findUnexplained(ctx.office) : listUnexplained(ctx.office))),
  /** "That was me". */
  accept: procedure.input(unexplained).mutation(({ ctx, input }) => acceptUnexplained(ctx.office, input)),
})
