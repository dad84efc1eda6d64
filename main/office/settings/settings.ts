import { z } from 'zod'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'

export const settingsSchema = z.object({
  ownerName: z.string().trim().max(100),
  businessName: z.string().trim().max(100),
  /** How many runs may work at once. */
  maxRuns: z.int().min(1).max(200),
  /** How many subagents may work at once, and how many levels of them there may be. */
  maxSubagents: z.int().min(1).max(200),
  subagentDepth: z.int().min(1).max(10),
  paused: z.boolean(),
  /** How long an approval waits for a signature. */
  approvalDays: z.number().positive().max(365),
})

export type Settings = z.infer<typeof settingsSchema>

const defaults: Settings = {
  ownerName: '',
  businessName: '',
  maxRuns: 20,
  maxSubagents: 20,
  subagentDepth: 3,
  paused: false,
  approvalDays: 7,
}

/** A small record that a part of the program keeps across restarts. */
export function recall<T extends object>({ store }: Office, id: string): T | undefined {
  return store.get<{ value: T }>('SELECT value FROM settings WHERE id = ?', id)?.value
}

export function keep({ store }: Office, id: string, value: object): void {
  store.run('INSERT OR REPLACE INTO settings (id, value) VALUES (?, ?)', id, value)
}

export function settingsOf(office: Office): Settings {
  return { ...defaults, ...recall<Partial<Settings>>(office, 'office') }
}

export function changeSettings(office: Office, changes: Partial<Settings>): void {
  office.store.transaction(() => {
    keep(office, 'office', { ...recall(office, 'office'), ...changes })
    const text =
      changes.paused === undefined
        ? `Changed the settings: ${Object.keys(changes).join(', ')}`
        : `${changes.paused ? 'Paused' : 'Resumed'} everyone`
    log(office, { actor: 'owner', kind: 'settings', text, detail: changes })
  })
}
