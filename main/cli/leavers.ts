import type { Command } from 'commander'
import { table, withOffice } from './command.ts'

export function addLeaverCommands(program: Command): void {
  program
    .command('unsubscribed')
    .description('list those who get no more mailings')
    .option('--add <address...>', 'put these on the list')
    .option('--remove <address...>', 'take these off it')
    .action(
      withOffice<{ add?: string[]; remove?: string[] }>(async (api, { options: { add = [], remove = [] } }) => {
        for (const address of add) await api.connections.addLeaver.mutate({ address })
        for (const address of remove) await api.connections.removeLeaver.mutate({ address })
        const all = await api.connections.leavers.query()
        return {
          json: all,
          text: table(
            all.map(({ address, at }) => [address, at]),
            'Nobody has unsubscribed.',
          ),
        }
      }),
    )
}
