import { z } from 'zod'
import { accessTo, getConnection } from '../../office/connections/connections.ts'
import { connectionName, grantedConnections, refuseUngranted } from '../../office/connections/grants.ts'
import { pathSubjects } from '../../office/files/access.ts'
import { levelOf, stricter } from '../../office/permissions/permissions.ts'
import { Refusal } from '../../office/refusal.ts'
import { defineTool } from '../../office/tools/tool.ts'
import { updateFolder } from './checkout.ts'
import { Mirror } from './mirror.ts'
import type { Settings } from './settings.ts'

const path = z.string().min(1).max(4096)

const input = z.strictObject({
  connection: connectionName,
  repo: path.describe('A folder'),
  branch: z.string().min(1).max(200).optional(),
  discard: z.array(path).max(1000).optional().describe('Files in it whose changes to drop'),
})

export const gitUpdate = defineTool({
  name: 'git_update',
  description: "Clone or update a git connection's files.",
  input,
  offeredTo: (job) => job.kind === 'work',
  shownTo: (actor) => (grantedConnections(actor, 'read').some(({ kind }) => kind === 'git') ? input : undefined),
  subjects: ({ connection }) => [connection],
  level: ({ connection, repo }, actor) =>
    stricter(
      levelOf(actor.role, { ability: 'git_update', subjects: [connection], otherwise: 'free' }),
      levelOf(actor.role, { ability: 'write', subjects: pathSubjects(actor, repo), otherwise: 'free' }),
    ),
  step: ({ connection, repo }) => `Updated ${repo} from ${connection}`,
  run({ connection, repo, branch, discard = [] }, call) {
    refuseUngranted(call, connection, 'read')
    if (getConnection(call.office, connection).kind !== 'git')
      throw new Refusal(`${connection} is not a git repository.`)
    return updateFolder(call, Mirror.of(accessTo<Settings>(call.office, connection)), repo, branch, discard)
  },
})
