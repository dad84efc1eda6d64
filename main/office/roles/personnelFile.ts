import slugify from '@sindresorhus/slugify'
import { distance } from 'fastest-levenshtein'
import { z } from 'zod'
import { readFrontMatter, spelling, writeFrontMatter } from '../letters/frontMatter.ts'
import { RULE } from '../permissions/permissions.ts'
import { parseOrRefuse, Refusal } from '../refusal.ts'

export function slug(name: string): string {
  return slugify(name, { decamelize: false }).slice(0, 64)
}

/** YAML reads `title: 2024` as a number. */
const line = z
  .union([z.string(), z.number().transform(String)], 'expected a line of text')
  .pipe(z.string().trim().min(1).max(300))
const reference = line.transform(slug)

/** A package may name a colleague or a skill by the path of its file. */
const pointer = line.transform((name) => slug(name.replace(/^(?:.*\/)?([^/]+)\/(?:AGENTS?|SKILL)\.md$/i, '$1')))

/** In any letter case, or `disallowedTools: bash` would forbid nothing. */
const claudeCodeTools = ['Bash', 'Glob', 'Grep', 'MultiEdit', 'WebFetch', 'WebSearch', 'Task', 'Agent']

function spellRule(rule: string): string {
  return rule.replace(/^[a-z]+(?=$|\s*\()/i, (name) => spelling(name, claudeCodeTools))
}

/** A block of fields, whose names may be spelled as loosely as those above it. */
function spelled(known: string[]): (value: unknown) => unknown {
  return (value) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).map(([name, one]) => [spelling(name, known), one ?? undefined]))
      : value
}

/** A YAML list, or Claude Code's `Read, Bash(git add, git commit)`. */
const rules = z.preprocess(
  (value) => (typeof value === 'string' ? (value.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? []) : value),
  z.array(z.string().trim().max(500).transform(spellRule)).max(500),
)
const permissionRules = rules
  .refine((list) => list.every((rule) => RULE.test(rule)), 'each rule must look like fetch or fetch(example.com)')
  .default([])

/** The owner's permission to spawn roles, and its bounds. */
export const spawnsSchema = z.strictObject({
  /** How many at a time. */
  most: z.int().min(1).max(50).default(2),
  hours: z.number().positive().max(2160).default(24),
  /** For each. What they spend here also counts against their parent's own budget. */
  dayUsd: z.number().nonnegative().default(2),
  /** Without the field, any. */
  templates: z.array(reference).max(500).optional(),
  /** Besides the project of the job that spawns. */
  projects: z.array(line).max(500).default([]),
  regions: z.array(line).max(500).default([]),
})

export const personnelFileSchema = z.object({
  name: line.refine((name) => slug(name) !== '', 'needs a letter or a digit'),
  title: line.optional(),
  description: z.string().trim().max(20_000).optional(),
  /** The output that defines the role. */
  delivers: z.string().trim().max(1000).optional(),
  department: line.optional(),
  reportsTo: pointer.optional(),
  reviewer: reference.optional(),
  /** Its reports are reviewed too, and not only its proposals. */
  reviewResults: z.boolean().optional(),
  duty: z.enum(['review', 'overview', 'observer']).optional(),
  /** For an observer: whose work it reads, if not everyone's, and how long it gathers that before a pass. */
  watches: z.array(reference).max(500).optional(),
  batchMinutes: z.number().positive().max(1440).optional(),
  /** Where its jobs work unless the brief names another project. */
  project: reference.optional(),
  runtime: line.default('claude-api'),
  model: line.optional(),
  command: z.string().trim().min(1).max(100_000).optional(),
  script: line.optional(),
  sandbox: z.literal('none').optional(),
  /** How many jobs it works on at once. */
  parallel: z.int().min(1).max(200).optional(),
  /** The skills that it is told of. Without the field, those that no role has claimed. */
  skills: z
    .preprocess((value) => (typeof value === 'string' ? value.split(',') : value), z.array(pointer).max(500))
    .optional(),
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
  spawns: spawnsSchema.optional(),
  instructions: z.string().max(200_000).default(''),
})

export type PersonnelFile = z.infer<typeof personnelFileSchema>

/** A field that limits a role must not be lost to a slip of the pen. */
const LIMITS = ['permissions', 'disallowedTools', 'budget']

/** Also names the fields that mean nothing here. `folder` stands in for a missing name. */
export function readAgentFile(text: string, folder?: string): { file: PersonnelFile; unused: string[] } {
  const known = Object.keys(personnelFileSchema.shape)
  const { fields, body } = readFrontMatter(text, known)
  if (!fields) throw new Refusal('It is no personnel file: it must begin with a "---" block that gives a name.')
  const unused = Object.keys(fields).filter((name) => !known.includes(name))
  const { permissions, budget } = personnelFileSchema.shape
  const inner = {
    permissions: Object.keys(permissions.unwrap().shape),
    budget: Object.keys(budget.unwrap().shape),
  }
  for (const name of unused) {
    const meant = LIMITS.find((limit) => distance(limit.toLowerCase(), name.toLowerCase()) <= 2)
    if (meant) throw new Refusal(`It has the field "${name}". Write "${meant}" if that is meant, or remove it.`)
    const outer = Object.entries(inner).find(([, names]) => names.includes(spelling(name, names)))?.[0]
    if (outer) throw new Refusal(`Its field "${name}" belongs under "${outer}". Indent it.`)
  }
  const given = {
    name: folder,
    ...fields,
    tools: typeof fields.tools === 'string' && /^all(?: tools)?$/i.test(fields.tools) ? undefined : fields.tools,
    permissions: spelled(inner.permissions)(fields.permissions),
    budget: spelled(inner.budget)(fields.budget),
    instructions: [fields.instructions, body].filter((part) => typeof part === 'string' && part).join('\n\n'),
  }
  return { file: parseOrRefuse(personnelFileSchema, given, 'The personnel file'), unused }
}

export function readPersonnelFile(text: string): PersonnelFile {
  return readAgentFile(text).file
}

export function writePersonnelFile({ instructions, ...fields }: PersonnelFile): string {
  return writeFrontMatter(fields, instructions)
}
