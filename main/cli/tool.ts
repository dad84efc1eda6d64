import type { Command } from 'commander'
import { text } from 'node:stream/consumers'
import { useTool } from '../runtimes/door.ts'
import { action, print } from './command.ts'

/** Input that is not JSON goes to the office as it is, so that the refusal shows in the log. */
function inputOf(given: string): unknown {
  try {
    return JSON.parse(given)
  } catch {
    return given
  }
}

export function addToolCommand(program: Command): void {
  program
    .command('tool <name> [json]')
    .description('inside a run: call a tool and print its result as JSON; "-" reads the input from standard input')
    .action(
      action(async ({ args: [name = '', given = '{}'] }) => {
        print({ json: await useTool(name, inputOf(given === '-' ? await text(process.stdin) : given)), text: '' }, true)
        return undefined
      }),
    )
}
