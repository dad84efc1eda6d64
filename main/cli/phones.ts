import type { Command } from 'commander'
import { table, withOffice } from './command.ts'

export function addPhoneCommands(program: Command): void {
  const phone = program.command('phone').description('the phones that may read Today and sign')

  phone
    .command('pair <name> <address>')
    .description('give the link that pairs one phone, at an address of this machine')
    .action(
      withOffice(async (api, { args: [name = '', address = ''] }) => {
        const pairing = await api.phones.pair.mutate({ name, address })
        const text = `Open this on the phone within ten minutes: ${pairing.url}\nThe certificate's SHA-256: ${pairing.fingerprint}`
        return { json: pairing, text }
      }),
    )

  phone
    .command('list')
    .description('show them')
    .action(
      withOffice(async (api) => {
        const { paired, trouble } = await api.phones.list.query()
        const rows = paired.map(({ id, name, pairedAt }) => [id, name, pairedAt.slice(0, 10)])
        return { json: paired, text: table(rows, 'No phone is paired.'), failure: trouble }
      }),
    )

  phone
    .command('revoke <id>')
    .description('shut one out at once')
    .action(
      withOffice(async (api, { args: [id = ''] }) => {
        await api.phones.revoke.mutate({ id })
        return { json: { revoked: id }, text: 'Revoked.' }
      }),
    )
}
