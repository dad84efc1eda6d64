import type { Command } from 'commander'
import { resolve } from 'node:path'
import { action } from './command.ts'

export function addBackupCommands(program: Command): void {
  const load = (): Promise<[typeof import('../office/store/backup.ts'), typeof import('./connect.ts')]> =>
    Promise.all([import('../office/store/backup.ts'), import('./connect.ts')])

  program
    .command('backup <folder>')
    .description('copy the office, running or not, to a new folder')
    .action(
      action(async ({ args: [to = ''], options }) => {
        const [{ backUp }, { officeFolder }] = await load()
        backUp(officeFolder(options.office), resolve(to))
        return { json: { backup: resolve(to) }, text: `Backed up to ${resolve(to)}.` }
      }),
    )

  program
    .command('restore <folder>')
    .description("put a backup in the office's place; what was there is kept beside it")
    .action(
      action(async ({ args: [from = ''], options }) => {
        const [{ restore }, { officeFolder }] = await load()
        const office = officeFolder(options.office)
        const before = restore(office, resolve(from))
        const lines = [
          'Restored. The office starts paused, and what was waiting to be sent may have been sent since.',
          'Settle those approvals, then run "countersign resume".',
          before && `What was there is now in ${before}.`,
        ]
        return { json: { office, before }, text: lines.filter(Boolean).join('\n') }
      }),
    )
}
