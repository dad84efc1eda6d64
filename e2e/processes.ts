import { readFileSync } from 'node:fs'
import { expect } from 'vitest'

export function isAlive(pid) {
  try {
    process.kill(pid, 0)
    // One that has ended but that nobody has collected yet still answers.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

/** The end of a process that is not our child sends us no event, so this has to look. */
export async function expectGone(pids) {
  await expect.poll(() => pids.filter(isAlive), { timeout: 20_000 }).toEqual([])
}
