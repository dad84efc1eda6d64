import { z } from 'zod'
import { awaitReply } from '../connections/replies.ts'
import { Refusal } from '../refusal.ts'
import { inMs, now } from '../store/store.ts'
import { defineTool, END_THE_RUN } from '../tools/tool.ts'
import { openWait } from './waits.ts'

const DAY_MS = 86_400_000
const LONGEST_DAYS = 400
const REPLY_DAYS = 14

export const waitFor = defineTool({
  name: 'wait_for',
  description: 'Be woken at a time, or when a sent mail is answered. No input cancels.',
  input: z.strictObject({
    until: z
      .string()
      .refine(
        (text) => /^\d{4}-\d\d-\d\d(?:T|$)/.test(text) && !Number.isNaN(Date.parse(text)),
        'must be an ISO date or time, such as 2027-03-01',
      )
      .optional()
      .describe('ISO date or time'),
    replyTo: z.string().max(200).optional().describe("The mail's approval"),
  }),
  offeredTo: (job) => job.kind === 'work',
  step: ({ until, replyTo }) =>
    replyTo ? 'Waits for an answer to its mail' : until ? `Waits until ${until}` : 'Stopped waiting',
  async run({ until, replyTo }, call) {
    const { office, job } = call
    // A bare date means that morning, by the owner's clock.
    const deadline = until
      ? new Date(until.includes('T') ? until : `${until}T09:00`).toISOString()
      : inMs(REPLY_DAYS * DAY_MS)
    if (deadline <= now()) throw new Refusal(`until: ${until} has passed. It is now ${now()}.`)
    if (deadline > inMs(LONGEST_DAYS * DAY_MS)) throw new Refusal(`A job waits at most ${LONGEST_DAYS} days.`)
    office.store.run(`DELETE FROM waits WHERE job = ? AND +kind IN ('time', 'reply') AND open = 1`, job.id)
    if (replyTo) await awaitReply(call, replyTo, deadline)
    else if (until) openWait(office, job.id, 'time', `${job.id} ${deadline}`, deadline)
    else return { cancelled: true }
    return { until: deadline, next: END_THE_RUN }
  },
})
