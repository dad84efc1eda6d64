import { resolve } from 'node:path'
import { z } from 'zod'
import { baseOf, Missing, readAs, realPathOf } from '../../files/access.ts'
import { textIn } from '../../files/text.ts'
import { Refusal } from '../../refusal.ts'
import type { Actor } from '../../tools/tool.ts'
import { listSome } from '../../wording.ts'
import type { CheckKind } from './check.ts'
import {
  asksForText,
  conclude,
  examine,
  expectationFields,
  expectationWords,
  requireCompanions,
} from './expectations.ts'
import type { Examined, Expectations } from './expectations.ts'

const schema = z
  .strictObject({
    kind: z.literal('file'),
    paths: z.array(z.string().min(1).max(4096)).max(5000),
    ...expectationFields,
  })
  .superRefine(requireCompanions)

/** What a reader sees of a file: a page without its markup. Nothing, if it is not text. */
export async function readersText(path: string, bytes: Buffer): Promise<string | undefined> {
  const text = textIn(bytes)
  if (text === undefined || !/\.x?html?$/i.test(path)) return text
  const { readHtml } = await import('../../web/html.ts')
  return readHtml(text).text
}

async function examineFile(actor: Actor, name: string, wanted: Expectations): Promise<Examined> {
  try {
    const bytes = readAs(actor, name)
    if (bytes.length === 0) return { name, outcome: 'failed', note: 'is empty' }
    const text = asksForText(wanted) ? await readersText(name, bytes) : ''
    return text === undefined
      ? { name, outcome: 'unchecked', note: 'is not text' }
      : examine({ name, bytes, text }, wanted)
  } catch (error) {
    if (error instanceof Missing) return { name, outcome: 'failed', note: 'does not exist' }
    if (error instanceof Refusal) return { name, outcome: 'unchecked', note: error.message }
    throw error
  }
}

export const file = {
  schema,
  statement: (check) => `${listSome(check.paths, 3)}: ${expectationWords(check).join(', and ') || 'exists'}`,
  async run(check, actor) {
    const names = new Map(check.paths.map((path) => [realPathOf(resolve(baseOf(actor), path)), path]))
    const sources: Examined[] = []
    for (const name of names.values()) sources.push(await examineFile(actor, name, check))
    return conclude(sources, 'file', check)
  },
} satisfies CheckKind<z.infer<typeof schema>>
