import { z } from 'zod'
import { saveDraft } from '../letters/drafts.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { shorten } from '../wording.ts'
import { personnelFileSchema, slug, type PersonnelFile } from './personnelFile.ts'
import { amendRole, findRole, listRoles, roleNamed, saveRole, type Role } from './roles.ts'
import { hireFromTemplate } from './template.ts'

const sentence = z.string().trim().min(1).max(1000)

const site = z
  .string()
  .trim()
  .transform((given) => URL.parse(given.includes('://') ? given : `https://${given}`)?.host ?? '')
  .pipe(z.string().regex(/^[\w.:-]+$/, 'a site looks like example.com'))

/** The owner's answers to "hire the next role". */
export const nextRoleSchema = z.object({
  /** The present role, and what it delivers. */
  after: z.string().min(1).max(200),
  delivered: sentence,
  /** What starts once that is finished. */
  work: sentence,
  title: z.string().trim().min(1).max(100),
  delivers: sentence,
  sites: z.array(site).max(50).default([]),
  /** The kinds of action that it may propose. */
  actions: z.array(z.string()).max(50).default([]),
  /** A role's id. Without one, the office's reviewer, who is hired if there is none and the role may propose anything. */
  reviewer: z.string().max(200).optional(),
  overview: z.boolean().default(false),
})

/** With three roles the owner no longer reads every report. */
export function suggestsOverview(office: Office): boolean {
  const roles = listRoles(office)
  return roles.length + 1 >= 3 && !roles.some(({ duty }) => duty === 'overview')
}

/** Hires a role that takes over from another, and sets up its permissions, the handover, the reviewer and a first brief. */
export function hireNextRole(
  office: Office,
  template: PersonnelFile[],
  answers: z.infer<typeof nextRoleSchema>,
): { id: string; also: string[]; draft: string } {
  const { delivered, work, title, delivers, sites, actions } = answers
  const before = roleNamed(office, answers.after)
  const id = slug(title)
  if (!id) throw new Refusal('The name needs a letter or a digit.')
  if (findRole(office, id)) throw new Refusal(`The office already has a role called ${title}. Choose another name.`)
  if (before.duty === 'overview') throw new Refusal(`${before.title} hands no work to anyone. Choose another role.`)
  // A program of the owner's own cannot do another role's work.
  const usesModel = office.runtimes.find(({ name }) => name === before.runtime)?.usesModel
  const engine = usesModel ? { runtime: before.runtime, model: before.model } : {}
  // It reads a kind of connection only if it may also propose to use it.
  const closed = office.connectors.flatMap(({ actions: own, tools = [] }) => {
    const unticked = own.map(({ kind }) => kind).filter((kind) => !actions.includes(kind))
    return unticked.length < own.length ? unticked : [...unticked, ...tools.map(({ name }) => name)]
  })
  // They need a folder in common, or the new role could not build on what it is handed.
  const project = before.project ?? before.id

  return office.store.transaction(() => {
    const hire = (duty: Role['duty']): string[] => {
      if (listRoles(office).some((role) => role.duty === duty)) return []
      const only = template.filter((file) => file.duty === duty && file.name !== id).map(({ name }) => name)
      return hireFromTemplate(office, template, { only, ...engine }).hired
    }
    const also = [
      ...(!answers.reviewer && actions.length > 0 ? hire('review') : []),
      ...(answers.overview ? hire('overview') : []),
    ]
    const reviewer = answers.reviewer
      ? roleNamed(office, answers.reviewer)
      : listRoles(office).find(({ duty }) => duty === 'review')
    const never = ['shell', ...closed]
    const file = personnelFileSchema.parse({
      name: id,
      title,
      delivers,
      department: before.department,
      reportsTo: before.reportsTo,
      reviewer: reviewer?.id,
      // With nothing to propose, there would be nothing for the reviewer to see.
      reviewResults: answers.reviewer && actions.length === 0 ? true : undefined,
      project,
      ...engine,
      permissions: {
        free: sites.map((host) => `fetch(${host})`),
        never: actions.length > 0 ? never : [...never, 'propose'],
      },
      instructions: [
        `${before.title} hands you this: ${delivered}`,
        `Your work starts there: ${work}`,
        `Read all that the handover links to first. If something is missing or wrong, send feedback to ${before.id} and say so in your report. Do not guess.`,
        'Report what you delivered and where it is, with a check for each fact.',
      ].join('\n\n'),
    })
    saveRole(office, file)
    const handover = `When you have finished, and before you report, hand the result to ${id}, with its files as context and this goal: ${work}`
    const instructions = [before.instructions, handover].filter(Boolean).join('\n\n')
    amendRole(office, before.id, { delivers: delivered, project, instructions })
    const draft = saveDraft(office, {
      title: shorten(`For ${before.title}, then ${title}`, 200),
      goal: `Deliver this: ${delivered}\n\nThen hand it to ${title}, for this: ${work}`,
      project,
    })
    return { id, also, draft }
  })
}
