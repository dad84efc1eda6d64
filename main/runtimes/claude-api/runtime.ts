import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openWaits } from '../../office/jobs/waits.ts'
import { Refusal } from '../../office/refusal.ts'
import { systemPrompt, wakingPrompt } from '../../office/runs/prompt.ts'
import type { Runtime } from '../../office/runs/runtime.ts'
import { turnsOf } from '../../office/runs/steps.ts'
import { modelAccess } from '../../office/settings/model.ts'
import { definitionsFor } from '../../office/tools/definitions.ts'
import { guestRun } from '../door.ts'
import { launchBundle } from '../program.ts'
import type { Assignment } from './loop.ts'

const DEFAULT_MODEL = 'claude-sonnet-5-6'

const aliases = new Map([
  ['sonnet', DEFAULT_MODEL],
  ['inherit', DEFAULT_MODEL],
  ['opus', 'claude-opus-5-6'],
  ['haiku', 'claude-haiku-5-5'],
  ['fable', 'claude-fable-5-2'],
])

/** Our own agent loop, on Anthropic's Messages API. */
export function claudeApi(bundle: string): Runtime {
  return {
    name: 'claude-api',
    usesOnlyTools: true,
    title: 'Claude',
    usesModel: true,
    launch(plan) {
      const { office, role, job, briefing, scratch } = plan
      if (!modelAccess(office).key && !office.env.ANTHROPIC_BASE_URL) {
        throw new Refusal(
          `${role.title} needs an Anthropic key. Enter one in Settings, or set ANTHROPIC_API_KEY, then send the job back.`,
        )
      }
      const history = turnsOf(office, job.id) as Assignment['history']
      const assignment: Assignment = {
        model: aliases.get(role.model?.toLowerCase() ?? 'inherit') ?? role.model ?? DEFAULT_MODEL,
        system: systemPrompt(plan),
        tools: definitionsFor(plan),
        history,
        prompt: wakingPrompt(briefing, history.length > 0),
        waiting: openWaits(office, job.id).length > 0,
      }
      // The loop has only the office's tools, so a subagent needs no process and no sandbox of its own.
      if (job.kind === 'subagent')
        return (guest) => guestRun.run(guest, async () => (await import('./loop.ts')).carryOut(assignment))
      const file = join(scratch, 'assignment.json')
      writeFileSync(file, JSON.stringify(assignment))
      return launchBundle(bundle, file)
    },
  }
}
