import { setTimeout } from 'node:timers/promises'
import { AGAIN_MS } from '../alarm.ts'
import type { Office } from '../office.ts'
import { codeOf, messageOf } from '../refusal.ts'

/**
 * For a commit that nobody is waiting to hear of. It is tried at once, and while the store cannot be written, as on a
 * full disk, again until it can or the office closes.
 */
export async function insist(office: Office, commit: () => void): Promise<void> {
  while (!office.closing.aborted) {
    try {
      return commit()
    } catch (error) {
      if (!/^SQLITE_(?:FULL|IOERR|BUSY|READONLY)/.test(codeOf(error) ?? '')) throw error
      console.error(`Could not write to the store, and will try again: ${messageOf(error)}`)
      await setTimeout(AGAIN_MS, undefined, { ref: false })
    }
  }
}
