import { CommanderError } from 'commander'
import { action, fail } from './command.ts'
import { createProgram } from './program.ts'

const program = createProgram()

const openTheApp = action(async ({ options }) => {
  const [{ openApp }, { officeFolder }] = await Promise.all([import('./open.ts'), import('./connect.ts')])
  await openApp(officeFolder(options.office), options.json)
  return undefined
})

// A reader such as `head` may stop listening.
process.stdout.on('error', () => {})

try {
  // Only then: with an action of its own, the program would not suggest what a mistyped command might be.
  if (program.parseOptions(process.argv.slice(2)).operands.length === 0) program.action(openTheApp)
  // Left to itself, commander drops an argument when it runs on Electron's Node.
  await program.parseAsync(process.argv)
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2
  else fail(error instanceof Error ? error.message : String(error))
}
process.stdout.write('', () => process.exit())
