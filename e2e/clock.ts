// Time travel for an office in the test's own process. Timers keep their pace; only the date jumps.
import { onTestFinished, vi } from 'vitest'
import { catchUp } from '../main/office/alarm.ts'

/** As if the computer had slept for so long. Resolves once the office has done what fell due. */
export async function laterBy(ms, office?) {
  const then = Date.now() + ms
  vi.useFakeTimers({ toFake: ['Date'], now: then, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  if (!office) return
  catchUp(office.inside)
  await office.idle()
}
