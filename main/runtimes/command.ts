import { Refusal } from '../office/refusal.ts'
import { shellCommand } from '../office/runs/environment.ts'
import type { Runtime } from '../office/runs/runtime.ts'
import { launchConfined } from './confined.ts'

/** Any program, given as a shell line. */
export const command: Runtime = {
  name: 'command',
  title: 'Program',
  validate(file) {
    if (!file.command) throw new Refusal('With "runtime: command", the personnel file needs a "command:" line.')
  },
  launch: (plan) => launchConfined(plan, shellCommand(plan.role.command ?? '')),
}
