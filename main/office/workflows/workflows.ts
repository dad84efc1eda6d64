import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { isAddress } from '../files/access.ts'
import { giveBrief } from '../letters/briefs.ts'
import { readFrontMatter } from '../letters/frontMatter.ts'
import { briefSchema } from '../letters/letter.ts'
import type { Office } from '../office.ts'
import { parseOrRefuse, Refusal } from '../refusal.ts'
import { personnelFileSchema } from '../roles/personnelFile.ts'
import { hireFromTemplate, readTemplate } from '../roles/template.ts'
import { fire } from '../triggers/fire.ts'
import { getTrigger, saveTrigger, triggerSchema } from '../triggers/triggers.ts'

const workflowSchema = z.strictObject({
  title: z.string(),
  about: z.string(),
  /** Who gets the brief. The roles in the folder beside it are hired if the office lacks them. */
  role: z.string(),
  /** Another template, whose roles this one uses. */
  rolesOf: z.string().optional(),
  /** What the owner types or points at. Each fills its {{name}} in the brief, the trigger and the roles, and an address its {{nameHost}}. */
  asks: z.array(
    z.strictObject({
      name: z.string(),
      label: z.string(),
      hint: z.string().optional(),
      kind: z.enum(['line', 'text', 'file', 'folder', 'connection']).default('line'),
      /** For a connection: its kind, or several with spaces between. */
      of: z.string().optional(),
    }),
  ),
  /** With this, the brief is saved as a trigger and not started at once. */
  when: z.unknown().optional(),
  /** The trigger's first job starts at once. */
  now: z.boolean().optional(),
  brief: z.record(z.string(), z.unknown()),
})

/** A ready-made piece of work: its roles, its brief, and the few things that only the owner can say. */
export type Workflow = z.infer<typeof workflowSchema> & { name: string }

export function listWorkflows(folder: string): Workflow[] {
  return readdirSync(folder).map((name) => {
    const { fields, body } = readFrontMatter(readFileSync(join(folder, name, 'workflow.md'), 'utf8'), [])
    const workflow = workflowSchema.parse(fields)
    return { ...workflow, name, brief: { ...workflow.brief, goal: body } }
  })
}

/** Fills the texts of a parsed value, so that an answer stays text whatever it holds. */
function filled(value: unknown, answers: Record<string, string>): unknown {
  const fill = (text: string): string =>
    text.replaceAll(/\{\{(\w+)\}\}/g, (blank, name: string) => answers[name] ?? blank)
  return JSON.parse(JSON.stringify(value), (_, item: unknown) => (typeof item === 'string' ? fill(item) : item))
}

export interface Start {
  name: string
  answers: Record<string, string>
  runtime?: string | undefined
}

export async function startWorkflow(
  office: Office,
  folder: string,
  { name, answers, runtime }: Start,
): Promise<{ hired: string[]; role: string; job?: string; trigger?: string }> {
  const all = listWorkflows(folder)
  const workflow = all.find((one) => one.name === name)
  if (!workflow)
    throw new Refusal(`There is no template "${name}". There are: ${all.map((one) => one.name).join(', ')}.`)
  const missing = workflow.asks.find((ask) => !answers[ask.name]?.trim())
  if (missing) throw new Refusal(`The template needs an answer to "${missing.label}" (${missing.name}).`)
  const hosts = Object.entries(answers).flatMap(([ask, text]): [string, string][] => {
    const host = URL.parse(isAddress(text.trim()) ? text : `https://${text.trim()}`)?.host
    return host ? [[`${ask}Host`, host]] : []
  })
  const values = {
    ...Object.fromEntries(hosts),
    ...answers,
    stamp: new Date().toISOString().slice(0, 19).replaceAll(':', ''),
  }
  const { role, when } = workflow
  const brief = parseOrRefuse(briefSchema, filled(workflow.brief, values), 'The brief')
  const roles = readTemplate(join(folder, workflow.rolesOf ?? name, 'roles')).map((file) =>
    parseOrRefuse(personnelFileSchema, filled(file, values), 'A personnel file'),
  )
  const hire = (): string[] => hireFromTemplate(office, roles, { runtime }).hired
  if (!when) return office.store.transaction(() => ({ hired: hire(), role, job: giveBrief(office, role, brief) }))
  const spec = parseOrRefuse(triggerSchema, { role, brief, when: filled(when, values) }, 'The trigger')
  const [hired, trigger] = [hire(), await saveTrigger(office, spec)]
  return { hired, role, trigger, job: workflow.now ? fire(office, getTrigger(office, trigger)) : undefined }
}
