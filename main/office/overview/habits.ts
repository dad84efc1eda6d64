import type { Office } from '../office.ts'
import { keep, recall } from '../settings/settings.ts'

/** When the owner wants the daily report, and where the overview left off. */
export interface Habits {
  /** By the owner's clock. */
  hour: number
  lookedAt?: string
  /** When the last daily report was due, also if there was nothing to say. */
  reportedAt?: string
  /** The owner is back, and gets the report on the absence now. */
  owed?: boolean
  /** When the overview role last began to read the reports. */
  readAt?: string
}

export function habitsOf(office: Office): Habits {
  return { hour: 8, ...recall<Partial<Habits>>(office, 'overview') }
}

export function keepHabits(office: Office, changes: Partial<Habits>): void {
  keep(office, 'overview', { ...habitsOf(office), ...changes })
}
