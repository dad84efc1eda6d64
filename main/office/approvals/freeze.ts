import { getConnection } from '../connections/connections.ts'
import { readAs } from '../files/access.ts'
import { keepCopy } from '../files/copies.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import type { Actor } from '../tools/tool.ts'
import { actionKindOf, type Action, type Frozen, type FrozenFile } from './action.ts'

const MOST_FILES = 2000
const MOST_BYTES = 200 << 20

/** Copies the action's files, read with the role's rights, so that nothing can change between proposal and send. */
export async function freezeFiles(actor: Actor, action: Action): Promise<FrozenFile[]> {
  const wanted = (await actionKindOf(actor.office, action.kind).files?.(action, actor)) ?? []
  if (wanted.length > MOST_FILES) throw new Refusal(`One action holds at most ${MOST_FILES} files. Split it.`)
  let total = 0
  return wanted.map(({ path, name }) => {
    const bytes = readAs(actor, path)
    if ((total += bytes.length) > MOST_BYTES)
      throw new Refusal(`One action holds at most ${MOST_BYTES >> 20} MB. Split it.`)
    return { name, sha256: keepCopy(actor.office, bytes), size: bytes.length }
  })
}

/** Looks at where the action would go, as that is now. */
export async function withTarget(office: Office, { action, files }: Omit<Frozen, 'target'>): Promise<Frozen> {
  const kind = actionKindOf(office, action.kind)
  const connection = action.connection === undefined ? undefined : getConnection(office, action.connection)
  if (connection && !office.connectors.some((one) => one.kind === connection.kind && one.actions.includes(kind))) {
    throw new Refusal(`${connection.id} is a ${connection.kind} connection, which cannot do ${action.kind}.`)
  }
  return { action, files, target: await kind.target({ action, files }, connection?.settings, office) }
}
