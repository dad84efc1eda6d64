import type { z } from 'zod'
import type { Office } from '../office.ts'
import type { Actor, Call } from '../tools/tool.ts'

/**
 * A tool that a machine has, and may lend to the roles of a linked office. A call has three parts: its files are read
 * where the role is, with the role's rights; the work is done on the machine that was chosen; and the result is finished
 * where the role is. Input and result cross the link as JSON.
 */
export interface Arm<Input extends object = object, Result extends object = object> {
  /** The name of its tool. */
  name: string
  title: string
  /** For the model. */
  description: string
  /** A `z.strictObject`. The tool adds `on`, which names the machine. */
  input: z.ZodType<Input>
  /** How many calls from other offices it works on at once. The rest queue. */
  atOnce: number
  /** Whether this role's prompt should carry the tool's definition. Any role may call it all the same. */
  wantedBy?(actor: Actor): boolean
  /** The paths in the input. On another machine they mean nothing, so `work` gets their bytes, in this order. */
  files?(input: Input): string[]
  /** Throws a `Refusal` where the input is at fault. It knows no role, and must read nothing that the input names. */
  work(input: Input, files: Buffer[], office: Office): Promise<Result>
  /** What a result from another machine must look like before `finish` sees it. */
  result?: z.ZodType<Result>
  /** Keeps what should be kept, and returns what the role is told. `machine` is absent if the work was done here. */
  finish?(result: Result, input: Input, call: Call, machine: string | undefined): object | Promise<object>
  /** The line that the owner reads among the run's steps. */
  step(input: Input): string
}

export function defineArm<Input extends object, Result extends object>(arm: Arm<Input, Result>): Arm {
  return arm
}
