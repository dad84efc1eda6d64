import type { Command } from 'commander'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { ImportOptions } from '../office/roles/import.ts'
import { table, withOffice } from './command.ts'

export function addRoleCommands(program: Command): void {
  const role = program.command('role').description('hire, list and export roles')

  role
    .command('import <path...>')
    .description('hire from personnel files, or folders of them')
    .option('--trust', 'also take files that run a program or lift the sandbox')
    .option('--replace', 'replace the roles and skills that the office already has')
    .option('--keep-both', 'hire a namesake under a numbered name')
    .option('--preview', 'say what would happen, and change nothing')
    .action(
      withOffice<ImportOptions>(async (api, { args, options }) => {
        const result = await api.roles.import.mutate({
          ...options,
          sources: args.map((path) => ({ path: resolve(path) })),
        })
        const skipped = result.skipped.map(
          ({ path, reason, used }) => `${used ? 'Read' : 'Skipped'} ${path}: ${reason}`,
        )
        if (result.imported.length + result.skills.length === 0)
          return { json: result, text: '', failure: skipped.join('\n') }
        const hired = result.imported.map(({ id, path, replaced, grants, remarks }) =>
          [`${replaced ? 'Replaced' : 'Hired'} ${id} from ${path}`, ...grants, ...remarks].join('\n  '),
        )
        const lines = [...hired, ...skipped, ...(options.preview ? ['That was a preview: nothing has changed.'] : [])]
        return { json: result, text: lines.join('\n') }
      }),
    )

  role
    .command('export [id...]')
    .description('write roles and their skills as files that Claude Code reads')
    .requiredOption('--to <folder>', 'such as .claude; agents/ and skills/ are made inside it')
    .option('--replace', 'overwrite files that are already there')
    .action(
      withOffice<{ to: string; replace?: boolean }>(async (api, { args, options: { to, replace } }) => {
        const files = (await api.hiring.export.query({ roles: args })).map(({ path, base64 }) => ({
          path: resolve(to, path),
          bytes: Buffer.from(base64, 'base64'),
        }))
        const other = files.find(({ path, bytes }) => existsSync(path) && !readFileSync(path).equals(bytes))
        if (other && !replace)
          throw new Error(
            `${other.path} is already there, so nothing was written. Add --replace, or choose another folder.`,
          )
        for (const { path, bytes } of files) {
          mkdirSync(dirname(path), { recursive: true })
          writeFileSync(path, bytes)
        }
        const written = files.map(({ path }) => path)
        return { json: { written }, text: written.join('\n') || 'The office has no roles to export.' }
      }),
    )

  role
    .command('template [id...]')
    .description('hire the 14 roles of a small business, or those named')
    .option('--runtime <name>', 'what they run on')
    .option('--model <name>', 'their model')
    .action(
      withOffice<{ runtime?: string; model?: string }>(async (api, { args, options }) => {
        const result = await api.hiring.fromTemplate.mutate({ ...options, only: args.length > 0 ? args : undefined })
        const present = result.present.map((id) => `The office already has ${id}, which stays as it is.`)
        return { json: result, text: [...result.hired.map((id) => `Hired ${id}`), ...present].join('\n') }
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
