import { z } from 'zod'
import { listNotes, memoryFolder, saveNote } from '../../office/memory/memory.ts'
import type { Office } from '../../office/office.ts'
import { changeProject, ensureProject, listProjects, projectSchema } from '../../office/projects/projects.ts'
import { projectView } from '../../office/projects/views.ts'
import { Refusal } from '../../office/refusal.ts'
import { slug } from '../../office/roles/personnelFile.ts'
import { listRoles, roleNamed } from '../../office/roles/roles.ts'
import { getSkill, removeSkill, skillIds } from '../../office/skills/skills.ts'
import { byId, id, procedure, router } from './trpc.ts'

export const projects = router({
  list: procedure.query(({ ctx }) => listProjects(ctx.office)),
  get: procedure.input(z.object({ name: id })).query(({ ctx, input }) => projectView(ctx.office, input.name)),
  add: procedure
    .input(z.object({ name: id.transform(slug).pipe(z.string().min(1, 'needs a letter or a digit')) }))
    .mutation(({ ctx, input }) => {
      ensureProject(ctx.office, input.name)
      return input.name
    }),
  change: procedure.input(projectSchema.partial().extend({ name: id })).mutation(async ({ ctx: { office }, input }) => {
    const problem = input.container && (await office.containerSandbox(input.container).problem())
    if (problem) throw new Refusal(problem)
    changeProject(office, input.name, input)
  }),
})

/** Without a role, it is the memory of the whole office. */
const whose = z.object({ role: id.optional() })

function roleOf(office: Office, { role }: z.infer<typeof whose>): string | undefined {
  return role && roleNamed(office, role).id
}

export const memory = router({
  list: procedure.input(whose).query(({ ctx: { office }, input }) => ({
    folder: memoryFolder(office, roleOf(office, input)),
    notes: listNotes(office, roleOf(office, input)),
  })),
  /** With `seen` it corrects that note, and with no text removes it. */
  save: procedure
    .input(
      whose
        .extend({
          text: z.string().trim().max(200_000),
          seen: z.object({ name: z.string().max(4096), version: id }).optional(),
        })
        .refine(({ text, seen }) => text || seen, 'A new note needs a text'),
    )
    .mutation(({ ctx: { office }, input }) => saveNote(office, roleOf(office, input), input.text, input.seen)),
})

export const skills = router({
  list: procedure.query(({ ctx: { office } }) => {
    const roles = listRoles(office)
    return skillIds(office).map((skill) => ({
      ...getSkill(office, skill),
      roles: roles.filter((role) => role.skills?.includes(skill)).map((role) => role.id),
    }))
  }),
  remove: procedure.input(byId).mutation(({ ctx, input }) => removeSkill(ctx.office, input.id)),
})
