import { z } from 'zod'
import { listLinks } from '../../office/links/links.ts'
import { listProjects } from '../../office/projects/projects.ts'
import { Refusal } from '../../office/refusal.ts'
import { spawnsSchema } from '../../office/roles/personnelFile.ts'
import { amendRole, roleNamed, titleOf } from '../../office/roles/roles.ts'
import { livingSpawned, spawnedAs } from '../../office/spawning/family.ts'
import { retire, spawnTemplates } from '../../office/spawning/spawning.ts'
import { byId, id, procedure, router } from './trpc.ts'

export const spawning = router({
  ofRole: procedure.input(byId).query(({ ctx: { office }, input }) => {
    const role = roleNamed(office, input.id)
    const own = spawnedAs(office, role.id)
    return {
      permission: role.spawns,
      spawnedBy: own && { id: own.parent, title: titleOf(office, own.parent), until: own.until },
      spawned: livingSpawned(office, role.id).map((one) => ({ ...one, title: titleOf(office, one.id) })),
    }
  }),
  choices: procedure.query(({ ctx: { office } }) => ({
    templates: [...spawnTemplates(office)].map(([name, { title = name }]) => ({ id: name, name: title })),
    usual: spawnsSchema.parse({}),
    projects: listProjects(office),
    regions: listLinks(office).flatMap(({ id, lends }) => (lends.spawn ? id : [])),
  })),
  /** Without a permission, the role may spawn none, and those that it has spawned end. */
  permit: procedure
    .input(z.object({ id, permission: spawnsSchema.optional() }))
    .mutation(({ ctx: { office }, input }) => {
      if (spawnedAs(office, input.id))
        throw new Refusal('A spawned role cannot spawn others. Permit its parent instead.')
      // The ready-made roles forbid it outright, which would overrule the owner's choice.
      const { permissions } = roleNamed(office, input.id)
      const never = permissions.never.filter((rule) => !input.permission || rule !== 'spawn')
      amendRole(office, input.id, { spawns: input.permission, permissions: { ...permissions, never } })
    }),
  end: procedure.input(byId).mutation(({ ctx: { office }, input }) => {
    if (!spawnedAs(office, input.id)) throw new Refusal(`${titleOf(office, input.id)} is no spawned role.`)
    retire(office, input.id, `You ended ${titleOf(office, input.id)}.`)
  }),
})
