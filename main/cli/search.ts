import type { Command } from 'commander'
import { parseNumber, table, withOffice } from './command.ts'

export function addSearchCommand(program: Command): void {
  program
    .command('search <words...>')
    .description('find approvals, jobs, letters and lines of the log that hold all these words')
    .option('--limit <number>', 'how many of each, newest first (default: 8)', parseNumber)
    .action(
      withOffice<{ limit?: number }>(async (api, { args, options: { limit } }) => {
        const { hits } = await api.search.find.query({ text: args.join(' '), limit, wait: true })
        const rows = hits.map(({ source, id, at, title }) => [source, id ?? '', at.slice(0, 10), title])
        return { json: hits, text: table(rows, 'Nothing holds those words.') }
      }),
    )
}
