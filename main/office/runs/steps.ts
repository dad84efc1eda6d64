import { z } from 'zod'
import type { Office } from '../office.ts'
import { now } from '../store/store.ts'
import type { Run } from './run.ts'

const troubleSchema = z.object({
  kind: z.literal('trouble'),
  text: z.string().max(2000),
  /** "delay" is for what is nobody's fault, such as a rate limit: it is not counted as a failure. */
  remedy: z.enum(['retry', 'delay', 'fail']),
  /** The model's provider failed, which is nothing to do with this job. */
  outage: z.boolean().optional(),
  afterMs: z.number().min(0).max(86_400_000).optional(),
})

export type Trouble = z.infer<typeof troubleSchema>

/** What a run may tell the office about itself. Tool steps are not among them: the office records those. */
export const emittedStepSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('say'), text: z.string().max(100_000) }),
  /** A runtime's own history, which a later run of the job resumes from. */
  z.object({ kind: z.literal('turn'), turn: z.unknown() }),
  troubleSchema,
])

export type EmittedStep = z.infer<typeof emittedStepSchema>

export type Step = EmittedStep | { kind: 'tool'; tool: string; text: string; error?: string }

export type StepView = Exclude<Step, { kind: 'turn' }> & { seq: number; run: string; at: string }

export function addStep({ store, secrets }: Office, run: Run, step: Step): void {
  if (step.kind === 'trouble') run.trouble = step
  // A run outlives the passing of its job by a moment, and the new holder must not resume from its last turns.
  if (step.kind === 'turn' && !store.number('SELECT role = ? FROM jobs WHERE id = ?', run.role, run.job)) return
  const row = { job: run.job, run: run.id, kind: step.kind, step: secrets.redact(step), at: now() }
  store.bookkeeping(() => store.insert('steps', row))
}

/** The latest steps of a job as the owner reads them, oldest first. */
export function stepsOf({ store }: Office, job: string): StepView[] {
  return store
    .all<{ seq: number; run: string; at: string; step: Exclude<Step, { kind: 'turn' }> }>(
      `SELECT seq, run, at, step FROM steps WHERE job = ? AND kind != 'turn' ORDER BY seq DESC LIMIT 500`,
      job,
    )
    .map(({ step, ...row }) => ({ ...step, ...row }))
    .toReversed()
}

export function turnsOf({ store }: Office, job: string): unknown[] {
  return store
    .all<{ step: { turn: unknown } }>(`SELECT step FROM steps WHERE job = ? AND kind = 'turn' ORDER BY seq`, job)
    .map(({ step }) => step.turn)
}
