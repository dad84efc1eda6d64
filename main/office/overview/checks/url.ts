import { z } from 'zod'
import { listSome } from '../../wording.ts'
import type { CheckKind } from './check.ts'
import { expectationFields, expectationWords, requireCompanions } from './expectations.ts'

export const address = z.url({ protocol: /^https?$/ }).max(4096)

const schema = z
  .strictObject({
    kind: z.literal('url'),
    urls: z.array(address).max(1000),
    wholeSite: z.boolean().optional().describe('Needed to claim "everywhere"'),
    ...expectationFields,
  })
  .superRefine(requireCompanions)

export type UrlCheck = z.infer<typeof schema>

export const url = {
  schema,
  statement: (check) =>
    `${check.wholeSite ? 'Every page of ' : ''}${listSome(check.urls, 3)}: ${expectationWords(check).join(', and ') || 'answers'}`,
  run: async (check, actor) => (await import('./pages.ts')).checkPages(check, actor),
} satisfies CheckKind<UrlCheck>
