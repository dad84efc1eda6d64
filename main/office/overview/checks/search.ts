import { hash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import { z } from 'zod'
import { Missing, readAs, showPath } from '../../files/access.ts'
import { filesUnder } from '../../files/walk.ts'
import { listSome, plural } from '../../wording.ts'
import { excerptAt, normalise, occurrences } from '../text.ts'
import { wording, type CheckKind, type Source } from './check.ts'
import { readersText } from './file.ts'

const schema = z.strictObject({
  kind: z.literal('search'),
  under: z.string().min(1).max(4096),
  text: wording,
  count: z.int().nonnegative(),
})

export const search = {
  schema,
  statement: ({ under, text, count }) => `“${text}” occurs ${plural(count, 'time')} under ${under}`,
  async run({ under, text, count }, actor) {
    const wanted = normalise(text)
    const files = await filesUnder(actor, under).catch((error: unknown) => {
      if (error instanceof Missing) return []
      throw error
    })
    const holders: Omit<Source, 'outcome'>[] = []
    let [total, read] = [0, 0]
    for (const [index, path] of files.entries()) {
      if (index % 50 === 49) await setImmediate()
      const bytes = readAs(actor, path)
      const seen = normalise((await readersText(path, bytes)) ?? '')
      const found = occurrences(seen, wanted)
      if (seen) read++
      if (found.length === 0) continue
      total += found.length
      const excerpts = found.slice(0, 3).map((at) => excerptAt(seen, at, wanted.length))
      holders.push({
        name: showPath(actor, path),
        note: `holds it ${plural(found.length, 'time')}`,
        sha256: hash('sha256', bytes),
        excerpts,
      })
    }
    if (read === 0 && count === 0)
      return { outcome: 'unchecked', summary: `There is no text under ${under} to search`, sources: [], covers: [] }
    const outcome = total === count ? 'passed' : 'failed'
    const names = holders.map((holder) => holder.name)
    const where = names.length > 0 ? `: ${listSome(names, 20)}` : ''
    return {
      outcome,
      summary: `“${wanted}” occurs ${plural(total, 'time')}${total === count ? '' : `, not ${count},`} in ${plural(read, 'file')} under ${under}${where}`,
      sources: holders.map((holder) => ({ ...holder, outcome })),
      covers: [under, text, count, ...names, holders.length],
      exhaustive: true,
    }
  },
} satisfies CheckKind<z.infer<typeof schema>>
