import type { Command } from 'commander'
import { collect, parsePair, table, withOffice } from './command.ts'

export function addTemplateCommands(program: Command): void {
  const template = program.command('template').description('ready-made work, with its roles')
  template
    .command('list')
    .description('list the templates, with what each asks')
    .action(
      withOffice(async (api) => {
        const all = await api.workflows.list.query()
        return {
          json: all,
          text: table(
            all.map(({ name, title, asks }) => [name, title, asks.map((ask) => `${ask.name}=`).join(' ')]),
            '',
          ),
        }
      }),
    )
  template
    .command('start <name>')
    .description('hire its roles if they are missing, and start it')
    .option('--set <key=value...>', 'the answers that it asks for', collect(parsePair))
    .option('--runtime <name>', 'what its new roles run on')
    .action(
      withOffice<{ set?: [string, string][]; runtime?: string }>(
        async (api, { args: [name = ''], options: { set = [], runtime } }) => {
          const started = await api.workflows.start.mutate({ name, answers: Object.fromEntries(set), runtime })
          return {
            json: started,
            text: started.job ? `Briefed ${started.role}: ${started.job}` : `Added ${started.trigger}.`,
          }
        },
      ),
    )
}
