import type { Command } from 'commander'
import { resolve } from 'node:path'
import { table, withOffice } from './command.ts'

export function addRoleCommands(program: Command): void {
  const role = program.command('role').description('hire and list roles')

  role
    .command('import <path...>')
    .description('hire from personnel files, or folders of them')
    .option('--trust', 'also take files that run a program or lift the sandbox')
    .option('--replace', 'replace the files of roles that the office already has')
    .action(
      withOffice<{ trust?: boolean; replace?: boolean }>(async (api, { args, options: { trust, replace } }) => {
        const result = await api.roles.import.mutate({
          sources: args.map((path) => ({ path: resolve(path) })),
          trust,
          replace,
        })
        const skipped = result.skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`)
        if (result.imported.length === 0) return { json: result, text: '', failure: skipped.join('\n') }
        return {
          json: result,
          text: [...result.imported.map(({ id, path }) => `Hired ${id} from ${path}`), ...skipped].join('\n'),
        }
      }),
    )

  role
    .command('list')
    .description('list the roles')
    .action(
      withOffice(async (api) => {
        const roles = await api.roles.list.query()
        const rows = roles.map((one) => [
          one.id,
          one.title,
          `reports to ${one.reportsTo ?? 'you'}`,
          one.runtime,
          one.status,
        ])
        return { json: roles, text: table(rows, 'No roles yet. Hire one with "countersign role import".') }
      }),
    )

  role
    .command('remove <id>')
    .description('let a role go; its folder and its jobs stay on record')
    .action(
      withOffice(async (api, { args: [id = ''] }) => {
        await api.roles.remove.mutate({ id })
        return { json: { id }, text: `Removed ${id}.` }
      }),
    )
}
