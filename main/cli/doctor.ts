import type { Command } from 'commander'
import { table, withOffice } from './command.ts'

const words = { ready: 'ready', absent: 'not set up', broken: 'NOT WORKING' }

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('try the models, the sandbox, each connection and the graphics card')
    .action(
      withOffice(async ({ doctor }) => {
        const list = await doctor.list.query()
        const found = await Promise.all(list.map(async (one) => ({ ...one, ...(await doctor.examine.query(one)) })))
        const broken = found.filter(({ state }) => state === 'broken').map(({ title }) => title)
        const rows = found.map(({ title, state, text, command = '' }) => [title, words[state], `${text} ${command}`])
        return {
          json: found,
          text: table(rows, ''),
          failure: broken.length > 0 ? `Not working: ${broken.join(', ')}.` : undefined,
        }
      }),
    )
}
