import { z } from 'zod'
import { messageOf } from '../../refusal.ts'
import type { Actor } from '../../tools/tool.ts'
import { action } from './action.ts'
import { unchecked, type CheckKind, type Result } from './check.ts'
import { citations } from './citations.ts'
import { command } from './command.ts'
import { connection } from './connection.ts'
import { file } from './file.ts'
import { git } from './git.ts'
import { quote } from './quote.ts'
import { search } from './search.ts'
import { table } from './table.ts'
import { url } from './url.ts'

const kinds = { url, file, search, table, connection, quote, citations, action, git, command }

type Schema = (typeof kinds)[keyof typeof kinds]['schema']

export const checkSchema = z.discriminatedUnion(
  'kind',
  Object.values(kinds).map((kind) => kind.schema) as [Schema, ...Schema[]],
)

export type Check = z.infer<Schema>

function kindOf(check: Check): CheckKind<Check> {
  return kinds[check.kind] as CheckKind<Check>
}

export function statementOf(check: Check): string {
  return kindOf(check).statement(check)
}

/** Never throws: a check that cannot run is no evidence either way. */
export async function runCheck(check: Check, actor: Actor): Promise<Result> {
  if (('urls' in check && check.urls.length === 0) || ('paths' in check && check.paths.length === 0)) {
    return unchecked('The check names nothing to look at')
  }
  return kindOf(check)
    .run(check, actor)
    .catch((error: unknown) => unchecked(`Could not check: ${messageOf(error)}`))
}
