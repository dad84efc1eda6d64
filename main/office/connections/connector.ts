import type { z } from 'zod'
import type { ActionKind } from '../approvals/action.ts'
import type { Office } from '../office.ts'

/** An account of the owner's. Its secret is kept apart, and fetched only to send. */
export interface Connection<Settings = unknown> {
  id: string
  kind: string
  settings: Settings
}

/** A kind of connection, and the actions that go out through it. */
export interface Connector<Settings = unknown> {
  kind: string
  title: string
  /** Text fields. Each one's `title` and `description` label it on the Connections screen. */
  settings: z.ZodType<Settings>
  /** What the secret is called, if these settings need one. */
  secret?(settings: Settings): string | undefined
  /** Refuses settings that would be unsafe in this office, and returns those to keep. */
  admit?(settings: Settings, office: Office): Settings
  /** Tries the connection without sending anything, and throws the cause if it fails. */
  test(settings: Settings, secret: string | undefined): Promise<void>
  actions: ActionKind[]
}

export function defineConnector<Settings>(connector: Connector<Settings>): Connector {
  return connector
}
