export const COLUMN_WIDTH = 224
const INDENT = 24

export type Placed = { id: string; reportsTo?: string | null; department?: string }

export type Branch<Role> = { role: Role; reports: Branch<Role>[]; size: number; depth: number }

/** Branches that stay together in one column: a department, or a single branch that has none. */
export type Group<Role> = { department: string | undefined; branches: Branch<Role>[]; size: number }

/**
 * Lays the reporting lines out for a page that scrolls down and never sideways. Those through whom everyone reports
 * stand in one `spine` under the owner. Where the line first forks, the groups share the columns that fit in `width`,
 * each going to the shortest.
 */
export function layOut<Role extends Placed>(roles: readonly Role[], width: number) {
  const ids = new Set(roles.map((role) => role.id))
  const byManager = Map.groupBy(roles, ({ reportsTo }) => (reportsTo && ids.has(reportsTo) ? reportsTo : null))
  const branchesUnder = (manager: string | null): Branch<Role>[] =>
    (byManager.get(manager) ?? []).map((role) => {
      const reports = branchesUnder(role.id)
      return { role, reports, size: 1 + sizeOf(reports), depth: reports.length > 0 ? 1 + depthOf(reports) : 0 }
    })

  const spine: Role[] = []
  let branches = branchesUnder(null)
  while (branches[0] && branches.length === 1) {
    spine.push(branches[0].role)
    branches = branches[0].reports
  }

  const groups = groupsOf(branches)
  const room = Math.floor(width / (COLUMN_WIDTH + INDENT * depthOf(branches)))
  const columns = Array.from({ length: Math.min(groups.length, Math.max(1, room)) }, (): Group<Role>[] => [])
  for (const group of groups) {
    columns.reduce((shortest, column) => (sizeOf(column) < sizeOf(shortest) ? column : shortest)).push(group)
  }
  return { spine, columns }
}

/** Those with no department come first, so that none seems to belong to the heading above it. */
function groupsOf<Role extends Placed>(branches: Branch<Role>[]): Group<Role>[] {
  const departments = Map.groupBy(branches, ({ role }) => role.department)
  // One department that holds everyone tells nobody apart.
  if (departments.size === 1) return branches.map(alone)
  const loose = departments.get(undefined) ?? []
  departments.delete(undefined)
  return [
    ...loose.map(alone),
    ...[...departments].map(([department, some]) => ({ department, branches: some, size: sizeOf(some) })),
  ]
}

function alone<Role>(branch: Branch<Role>): Group<Role> {
  return { department: undefined, branches: [branch], size: branch.size }
}

function depthOf(branches: Branch<unknown>[]) {
  return Math.max(0, ...branches.map((branch) => branch.depth))
}

function sizeOf(parts: { size: number }[]) {
  return parts.reduce((sum, part) => sum + part.size, 0)
}
