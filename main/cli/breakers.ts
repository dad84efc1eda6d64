import type { Command } from 'commander'
import { table, withOffice } from './command.ts'

export function addBreakerCommands(program: Command): void {
  const breaker = program
    .command('breaker')
    .description('roles and providers whose jobs are held after too many failures')
  breaker
    .command('list')
    .description('list the breakers that have tripped')
    .action(
      withOffice(async (api) => {
        const tripped = await api.breakers.list.query()
        return {
          json: tripped,
          text: table(
            tripped.map(({ id, text }) => [id, text]),
            'No breaker has tripped.',
          ),
        }
      }),
    )
  breaker
    .command('reset <name...>')
    .description('let its jobs go on, as in "breaker reset role web"; a stopped chain is renewed with "job return"')
    .action(
      withOffice(async (api, { args }) => {
        const id = args.join(' ')
        await api.breakers.reset.mutate({ id })
        return { json: { id }, text: 'Reset.' }
      }),
    )
}
