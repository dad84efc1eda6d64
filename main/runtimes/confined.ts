import type { Launch, RunPlan } from '../office/runs/runtime.ts'
import { confine, ownFolders, type Allowance } from '../office/shell/confinement.ts'

/** Puts a run's program in its role's sandbox. */
export async function launchConfined(
  plan: RunPlan,
  command: string[],
  allowance: Omit<Allowance, 'scratch' | 'door'> = {},
): Promise<Required<Launch>> {
  const { run, scratch } = plan
  const confined = await confine(plan, command, { ...allowance, scratch, door: true })
  if (run.ended.signal.aborted) confined.close()
  else run.ended.signal.addEventListener('abort', () => confined.close())
  return {
    command: confined.command,
    env: { ...ownFolders(plan, scratch), COUNTERSIGN_URL: `${confined.door}/mcp` },
  }
}
