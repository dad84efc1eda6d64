import { hash } from 'node:crypto'
import type { z } from 'zod'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import type { Actor } from '../tools/tool.ts'
import type { Preview } from './preview.ts'

export interface Action {
  kind: string
  connection?: string
  [field: string]: unknown
}

/** A copy that the office owns, named by its hash. */
export interface FrozenFile {
  name: string
  sha256: string
  size: number
}

/** All that a signature covers. */
export interface Frozen<A = Action, Target = unknown> {
  action: A
  files: FrozenFile[]
  /** Where it goes and what is there now. If that moves on, the action comes back to the owner. */
  target: Target
}

export interface Receipt {
  text: string
  detail?: object
  /** What the role that asked is given. */
  result?: unknown
}

/** A failure that is certain: nothing went out. Any other error from `send` leaves the outcome unknown. */
export class NotSent extends Error {}

export interface Sending<Settings> extends Actor {
  approval: string
  settings: Settings
  secret: string | undefined
}

export interface ActionKind<A = Action, Settings = unknown, Target = unknown> {
  kind: string
  schema: z.ZodType<A>
  /** The fields that name files. An owner's edit of any other field keeps the frozen copies. */
  fileFields?: string[]
  /** What the patterns of permission rules are held against, besides the connection's name. */
  subjects?(action: A): string[]
  /** The files that go with it: where each is read, with the role's rights, and its name at the other end. */
  files?(action: A, actor: Actor): Promise<{ path: string; name: string }[]>
  target(frozen: Omit<Frozen<A>, 'target'>, settings: Settings, office: Office): Target | Promise<Target>
  title(frozen: Frozen<A, Target>): string
  preview(frozen: Frozen<A, Target>, office: Office): Preview | Promise<Preview>
  /** The names, addresses and counts that a receipt for it is evidence of. */
  covers(frozen: Frozen<A, Target>, receipt: Receipt): (string | number)[]
  send(frozen: Frozen<A, Target>, sending: Sending<Settings>): Promise<Receipt>
}

export function defineAction<A extends Action, Settings, Target>(kind: ActionKind<A, Settings, Target>): ActionKind {
  return kind as ActionKind
}

export function hashOf(frozen: Frozen): string {
  return hash('sha256', JSON.stringify([frozen.action, frozen.files, frozen.target]))
}

export function actionKindOf({ actions }: Office, kind: string): ActionKind {
  const found = actions.find((one) => one.kind === kind)
  if (!found) throw new Refusal(`There is no kind of action "${kind}".`)
  return found
}
