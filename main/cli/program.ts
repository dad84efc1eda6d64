import { Command } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { addApprovalCommands } from './approvals.ts'
import { addAwayCommands } from './away.ts'
import { addBackupCommands } from './backup.ts'
import { addBreakerCommands } from './breakers.ts'
import { addBriefCommand } from './brief.ts'
import { addBudgetCommand } from './budgets.ts'
import { addCatalogueCommands } from './catalogue.ts'
import { addConnectionCommands } from './connections.ts'
import { addDoctorCommand } from './doctor.ts'
import { addForecastCommand } from './forecast.ts'
import { addJobCommands } from './jobs.ts'
import { addLeaverCommands } from './leavers.ts'
import { addLinkCommands } from './links.ts'
import { addModelCommands } from './models.ts'
import { addOfficeCommands } from './office.ts'
import { addOverviewCommands } from './overview.ts'
import { addPhoneCommands } from './phones.ts'
import { addProjectCommands } from './projects.ts'
import { addRoleCommands } from './roles.ts'
import { addRuleCommands } from './rules.ts'
import { addSearchCommand } from './search.ts'
import { addToolCommand } from './tool.ts'
import { addTriggerCommands } from './triggers.ts'
import { addTemplateCommands } from './workflows.ts'

export function createProgram(): Command {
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

  return program
}
