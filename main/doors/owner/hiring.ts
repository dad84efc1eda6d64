import { z } from 'zod'
import { exportRoles } from '../../office/roles/export.ts'
import { hireNextRole, nextRoleSchema, suggestsOverview } from '../../office/roles/nextRole.ts'
import { actionKinds } from '../../office/roles/permissionTable.ts'
import type { PersonnelFile } from '../../office/roles/personnelFile.ts'
import { findRole } from '../../office/roles/roles.ts'
import { hireFromTemplate, readTemplate } from '../../office/roles/template.ts'
import { resource } from '../../places.ts'
import { id, procedure, router } from './trpc.ts'

const template = (): PersonnelFile[] => readTemplate(resource('templates/small-business'))

export const hiring = router({
  template: procedure.query(({ ctx }) =>
    template().map(({ name, title = name, delivers, department }) => ({
      id: name,
      title,
      delivers,
      department,
      present: !!findRole(ctx.office, name),
    })),
  ),
  fromTemplate: procedure
    .input(z.object({ only: z.array(id).min(1).optional(), runtime: id.optional(), model: id.optional() }))
    .mutation(({ ctx, input }) => hireFromTemplate(ctx.office, template(), input)),
  /** What "hire the next role" has to ask about. */
  choices: procedure.query(({ ctx: { office } }) => ({
    overview: suggestsOverview(office),
    actions: actionKinds(office),
  })),
  next: procedure.input(nextRoleSchema).mutation(({ ctx, input }) => hireNextRole(ctx.office, template(), input)),
  /** Without `roles`, all of them. */
  export: procedure
    .input(z.object({ roles: z.array(id).optional() }))
    .query(({ ctx, input }) => exportRoles(ctx.office, input.roles)),
})
