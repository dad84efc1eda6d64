import { Refusal } from '../../office/refusal.ts'
import type { Runtime } from '../../office/runs/runtime.ts'
import { launchBundle } from '../program.ts'

export const scriptNames = ['web', 'proofreader'] as const

/** The sample's roles: fixed scripts with no model, which work through the same tools as any agent. */
export function script(bundle: string): Runtime {
  return {
    name: 'script',
    usesOnlyTools: true,
    title: 'Script',
    validate(file) {
      if (!scriptNames.some((name) => name === file.script)) {
        throw new Refusal(
          `The "script" runtime is for the sample's roles, and needs "script:" to be one of: ${scriptNames.join(', ')}.`,
        )
      }
    },
    launch: ({ role }) => launchBundle(bundle, role.script ?? ''),
  }
}
