import type { z } from 'zod'
import type { Job } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import type { Level } from '../permissions/permissions.ts'
import type { Role } from '../roles/roles.ts'
import type { Run } from '../runs/run.ts'

export const END_THE_RUN = 'End this run without reporting. You will be woken with the outcome.'

/** The tools that end a job. Each kind of job has one, and no rule takes it away. */
export const ENDS_A_JOB = new Set(['report', 'review', 'conclude'])

/** Whose rights apply: the office handles whatever an agent named with the rights of its role in its job. */
export interface Actor {
  office: Office
  role: Role
  job: Job
}

export interface Call extends Actor {
  /** Absent when the office carries out a call that the owner has signed. */
  run?: Run
}

export interface Tool<Input = unknown> {
  name: string
  /** For the model. Every word is paid for in every request. */
  description: string
  input: z.ZodType<Input>
  /** It changes nothing, so calls may run side by side. */
  readOnly?: boolean
  offeredTo?(job: Job): boolean
  /** The part of `input` that this role can use, for its definition. With none, the role is not told of the tool. */
  shownTo?(actor: Actor): z.ZodType | undefined
  /** What the patterns of permission rules are held against. */
  subjects?(input: Input, actor: Actor): string[]
  /** For a tool whose level depends on more than the role's rules. Without it, the tool is free unless a rule says otherwise. */
  level?(input: Input, actor: Actor): Level | Promise<Level>
  /** The line that the owner reads among the run's steps. */
  step(input: Input, actor: Actor): string
  run(input: Input, call: Call): object | Promise<object>
}

export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool
}
