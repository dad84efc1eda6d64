import slugify from '@sindresorhus/slugify'
import { z } from 'zod'
import { readFrontMatter, writeFrontMatter } from '../letters/frontMatter.ts'
import { RULE } from '../permissions/permissions.ts'
import { parseOrRefuse, Refusal } from '../refusal.ts'

export function slug(name: string): string {
  return slugify(name, { decamelize: false }).slice(0, 64)
}

const line = z.string().trim().min(1).max(300)
const reference = line.transform(slug)

/** A YAML list, or Claude Code's `Read, Bash(git add, git commit)`. */
const rules = z.preprocess(
  (value) => (typeof value === 'string' ? (value.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? []) : value),
  z.array(z.string().trim().max(500)).max(500),
)
const permissionRules = rules
  .refine((list) => list.every((rule) => RULE.test(rule)), 'each rule must look like fetch or fetch(example.com)')
  .default([])

export const personnelFileSchema = z.object({
  name: line.refine((name) => slug(name) !== '', 'needs a letter or a digit'),
  title: line.optional(),
  description: z.string().max(20_000).optional(),
  /** The output that defines the role. */
  delivers: z.string().trim().max(1000).optional(),
  department: line.optional(),
  reportsTo: reference.optional(),
  reviewer: reference.optional(),
  /** Its reports are reviewed too, and not only its proposals. */
  reviewResults: z.boolean().optional(),
  duty: z.enum(['review', 'overview']).optional(),
  /** Where its jobs work unless the brief names another project. */
  project: reference.optional(),
  runtime: line.default('claude-api'),
  model: line.optional(),
  command: z.string().trim().min(1).max(100_000).optional(),
  script: line.optional(),
  sandbox: z.literal('none').optional(),
  /** How many jobs it works on at once. */
  parallel: z.int().min(1).max(200).optional(),
  tools: rules.optional(),
  disallowedTools: rules.optional(),
  permissions: z
    .strictObject({ free: permissionRules, approval: permissionRules, never: permissionRules })
    .prefault({}),
  budget: z
    .strictObject({
      dayUsd: z.number().nonnegative().optional(),
      dayTokens: z.int().nonnegative().optional(),
      runUsd: z.number().nonnegative().optional(),
      runTokens: z.int().positive().optional(),
      runMinutes: z.number().positive().max(10_080).optional(),
    })
    .prefault({}),
  instructions: z.string().max(200_000).default(''),
})

export type PersonnelFile = z.infer<typeof personnelFileSchema>

export function readPersonnelFile(text: string): PersonnelFile {
  const { fields, body } = readFrontMatter(text, Object.keys(personnelFileSchema.shape))
  if (!fields) throw new Refusal('It is no personnel file: it must begin with a "---" block that gives a name.')
  return parseOrRefuse(personnelFileSchema, { ...fields, instructions: body }, 'The personnel file')
}

export function writePersonnelFile({ instructions, ...fields }: PersonnelFile): string {
  return writeFrontMatter(fields, instructions)
}
