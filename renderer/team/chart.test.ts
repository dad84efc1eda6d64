import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { COLUMN_WIDTH, layOut } from './chart.ts'

const lines = (branches, manager) =>
  branches.flatMap(({ role, reports }) => [[role.id, manager], ...lines(reports, role.id)])

test('every role is drawn once, under the one it reports to, in the room there is', async () => {
  const offices = fc.array(fc.nat(), { maxLength: 60 }).map((picks) =>
    picks.map((pick, n) => ({
      id: `r${n}`,
      department: [undefined, 'Shop', 'Supply'][pick % 3],
      reportsTo: pick % (n + 1) === n ? null : `r${pick % (n + 1)}`,
    })),
  )
  await fc.assert(
    fc.property(offices, fc.integer({ min: 1, max: 6 }), (roles, room) => {
      const { spine, columns } = layOut(roles, room * COLUMN_WIDTH)
      const drawn = [
        ...spine.map((role, n) => [role.id, spine[n - 1]?.id ?? null]),
        ...lines(
          columns.flat().flatMap((group) => group.branches),
          spine.at(-1)?.id ?? null,
        ),
      ]
      expect(drawn).toHaveLength(roles.length)
      expect(new Map(drawn)).toEqual(new Map(roles.map((role) => [role.id, role.reportsTo])))
      expect(columns.length).toBeLessThanOrEqual(room)
    }),
    { seed: 1 },
  )
})

test('a role whose manager is not on the chart stands under the owner', () => {
  expect(layOut([{ id: 'web', reportsTo: 'overview' }], 900).spine).toEqual([{ id: 'web', reportsTo: 'overview' }])
})
