import type { Office } from './office.ts'
import { messageOf } from './refusal.ts'

/** Timers stand still while a computer sleeps, so a far time is looked at again after this long. */
const LONGEST_TIMER_MS = 600_000

/** How long the office leaves its own work after that has failed, as it does while the disk is full. */
export const AGAIN_MS = 1000

const alarms = new WeakMap<Office, Set<() => void>>()

/**
 * One timer, which ends with the office. Returns the function that aims it at a time, or with `Infinity` puts it away.
 * It may ring early, so `ring` does what is due by the clock and then aims it again. If `ring` fails, it rings again.
 */
export function alarm(office: Office, ring: () => void): (at: number) => void {
  let timer: NodeJS.Timeout | undefined
  const aimAt = (at: number): void => {
    clearTimeout(timer)
    if (at < Infinity && !office.closing.aborted)
      timer = setTimeout(tryRinging, Math.max(0, Math.min(at - Date.now(), LONGEST_TIMER_MS)))
  }
  const tryRinging = (): void => {
    try {
      ring()
    } catch (error) {
      console.error(`Could not do what was due: ${messageOf(error)}`)
      aimAt(Date.now() + AGAIN_MS)
    }
  }
  alarms.set(office, (alarms.get(office) ?? new Set()).add(tryRinging))
  office.closing.addEventListener('abort', () => clearTimeout(timer))
  return aimAt
}

/** For when the computer has woken, and the clock is ahead of every timer. */
export function catchUp(office: Office): void {
  for (const ring of alarms.get(office) ?? []) ring()
}
