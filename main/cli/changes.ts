import type { Command } from 'commander'
import { withOffice } from './command.ts'

const signs = { added: '+', removed: '-', same: ' ', gap: '…' }

export function addChangeCommands(job: Command): void {
  job
    .command('diff <id>')
    .description('show what a job changed in files')
    .action(
      withOffice(async (api, { args: [id = ''] }) => {
        const edits = await api.changes.list.query({ job: id })
        const shown = await Promise.all(
          edits.map(async (edit) => ({ ...edit, lines: await api.changes.diff.query(edit) })),
        )
        const parts = shown.map(({ status, path, undo, lines }) => {
          const body = lines?.map(({ change, text }) => signs[change] + text) ?? ['(not text, or too large to show)']
          return [`${status} ${path}${undo === 'done' ? ' (undone)' : ''}`, ...body].join('\n')
        })
        return { json: shown, text: parts.join('\n\n') || 'It changed no file.' }
      }),
    )
  job
    .command('undo <id> [path...]')
    .description('put back what a job changed, except where there is newer work')
    .action(
      withOffice(async (api, { args: [id = '', ...paths] }) => {
        const result = await api.changes.undo.mutate({ of: { job: id }, paths: paths.length > 0 ? paths : undefined })
        return {
          json: result,
          text: result.undone.map((path) => `Put back ${path}`).join('\n'),
          failure: result.kept.map(({ path, reason }) => `Left ${path}: ${reason}`).join('\n'),
        }
      }),
    )
}
