import { InvalidArgumentError, type Command } from 'commander'
import { resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { collect, table, withOffice } from './command.ts'

function parseSetting(pair: string): [string, string] {
  const at = pair.indexOf('=')
  if (at < 1) throw new InvalidArgumentError('It must look like KEY=VALUE.')
  return [pair.slice(0, at), pair.slice(at + 1)]
}

async function askFor(secret: string): Promise<string> {
  if (!process.stdin.isTTY) throw new Error(`The connection needs its ${secret}. Pipe it in, with --secret-stdin.`)
  const { default: password } = await import('@inquirer/password')
  return password({ message: `The ${secret}:` }, { output: process.stderr })
}

export function addConnectionCommands(program: Command): void {
  const connection = program.command('connection').description('your accounts, through which signed actions go out')

  connection
    .command('add <name> <kind>')
    .description('add a connection, or change the one with this name')
    .option('--set <key=value...>', 'its settings', collect(parseSetting))
    .option('--secret-stdin', 'read its password or token from standard input')
    .action(
      withOffice<{ set?: [string, string][]; secretStdin?: boolean }>(
        async (api, { args: [name = '', kind = ''], options }) => {
          const settings = Object.fromEntries(options.set ?? [])
          if (kind === 'folder' && settings.path) settings.path = resolve(settings.path)
          const needed = await api.connections.secretNeeded.query({ kind, settings })
          const secret = options.secretStdin
            ? (await text(process.stdin)).replace(/\r?\n$/, '')
            : needed
              ? await askFor(needed)
              : undefined
          await api.connections.save.mutate({ name, kind, settings, secret })
          return { json: { name, kind }, text: `Added ${name}. Try it with "countersign connection test ${name}".` }
        },
      ),
    )

  connection
    .command('list')
    .description('list the connections')
    .action(
      withOffice(async (api) => {
        const all = await api.connections.list.query()
        const rows = all.map(({ name, kind, settings }) => [name, kind, Object.values(settings).join('  ')])
        return { json: all, text: table(rows, 'No connections yet.') }
      }),
    )

  for (const [verb, description, done] of [
    ['test', 'try one without sending anything', 'It works.'],
    ['remove', 'remove one, and its secret', 'Removed.'],
  ] as const) {
    connection
      .command(`${verb} <name>`)
      .description(description)
      .action(
        withOffice(async (api, { args: [name = ''] }) => {
          await api.connections[verb].mutate({ name })
          return { json: { name }, text: done }
        }),
      )
  }
}
