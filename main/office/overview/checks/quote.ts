import { z } from 'zod'
import { wording, type CheckKind } from './check.ts'
import { address, url } from './url.ts'

const schema = z.strictObject({ kind: z.literal('quote'), url: address, text: wording })

export const quote = {
  schema,
  statement: (check) => `${check.url} says “${check.text}”`,
  run: (check, actor) => url.run({ kind: 'url', urls: [check.url], contains: check.text }, actor),
} satisfies CheckKind<z.infer<typeof schema>>
