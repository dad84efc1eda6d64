import type { Command } from 'commander'
import { table, withOffice } from './command.ts'

export function addCatalogueCommands(program: Command): void {
  const catalogue = program.command('catalogue').description('what roles suggest from their forecasts')
  catalogue
    .command('list')
    .description('list the suggestions; "brief ROLE --key ID" takes one up')
    .action(
      withOffice(async (api) => {
        const suggestions = await api.catalogue.list.query()
        const rows = suggestions.map(({ id, standing, until, series, action }) => [id, standing, until, series, action])
        return { json: suggestions, text: table(rows, 'No role has suggested anything.') }
      }),
    )
  catalogue
    .command('dismiss <id>')
    .description('dismiss a suggestion')
    .action(
      withOffice(async (api, { args: [id = ''] }) => {
        await api.catalogue.dismiss.mutate({ id })
        return { json: { id }, text: 'Dismissed.' }
      }),
    )
}
