import { Command, CommanderError } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { addApprovalCommands } from './approvals.ts'
import { addAwayCommands } from './away.ts'
import { addLeaverCommands } from './leavers.ts'
import { addRuleCommands } from './rules.ts'
import { addBreakerCommands } from './breakers.ts'
import { addBriefCommand } from './brief.ts'
import { addBudgetCommand } from './budgets.ts'
import { addBackupCommands } from './backup.ts'
import { addCatalogueCommands } from './catalogue.ts'
import { action, fail } from './command.ts'
import { addConnectionCommands } from './connections.ts'
import { addDoctorCommand } from './doctor.ts'
import { addForecastCommand } from './forecast.ts'
import { addJobCommands } from './jobs.ts'
import { addLinkCommands } from './links.ts'
import { addModelCommands } from './models.ts'
import { addOfficeCommands } from './office.ts'
import { addOverviewCommands } from './overview.ts'
import { addPhoneCommands } from './phones.ts'
import { addProjectCommands } from './projects.ts'
import { addRoleCommands } from './roles.ts'
import { addSearchCommand } from './search.ts'
import { addToolCommand } from './tool.ts'
import { addTriggerCommands } from './triggers.ts'
import { addTemplateCommands } from './workflows.ts'

const program = new Command('countersign')
  .description('An office of AI employees. Nothing leaves without your signature, and done means checked.')
  .version(manifest.version)
  .option('--office <dir>', "the office's folder (default: COUNTERSIGN_OFFICE, else ~/Countersign)")
  .option('--json', 'print one JSON value and nothing else')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride()

addOfficeCommands(program)
addBackupCommands(program)
addRoleCommands(program)
addProjectCommands(program)
addBriefCommand(program)
addJobCommands(program)
addTriggerCommands(program)
addTemplateCommands(program)
addBreakerCommands(program)
addConnectionCommands(program)
addLinkCommands(program)
addApprovalCommands(program)
addRuleCommands(program)
addLeaverCommands(program)
addAwayCommands(program)
addOverviewCommands(program)
addBudgetCommand(program)
addModelCommands(program)
addForecastCommand(program)
addCatalogueCommands(program)
addSearchCommand(program)
addPhoneCommands(program)
addDoctorCommand(program)
addToolCommand(program)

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
