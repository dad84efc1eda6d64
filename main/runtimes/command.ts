import { Refusal } from '../office/refusal.ts'
import type { Runtime } from '../office/runs/runtime.ts'

/** Any program, given as a shell line. */
export const command: Runtime = {
  name: 'command',
  title: 'Program',
  validate(file) {
    if (!file.command) throw new Refusal('With "runtime: command", the personnel file needs a "command:" line.')
  },
  launch({ role }) {
    if (role.sandbox !== 'none') {
      throw new Refusal(
        `${role.title} runs a program, and there is no sandbox for it. If you trust the program, add "sandbox: none" to its personnel file.`,
      )
    }
    const shell = process.platform === 'win32' ? ['cmd.exe', '/d', '/s', '/c'] : ['/bin/sh', '-c']
    return { command: [...shell, role.command ?? ''] }
  },
}
