import { z } from 'zod'
import { linkFor } from '../files/access.ts'
import { breakChain, exceededByHandover } from '../jobs/breakers.ts'
import { endEvent } from '../jobs/ending.ts'
import { createJob, getJob, hasEnded, type Job } from '../jobs/jobs.ts'
import { hasUnseenEvents, openWait, openWaits, settle } from '../jobs/waits.ts'
import { checkSchema } from '../overview/checks/checks.ts'
import { Refusal } from '../refusal.ts'
import { roleNamed } from '../roles/roles.ts'
import { defineTool, END_THE_RUN, type Call, type Tool } from '../tools/tool.ts'
import { headline } from '../wording.ts'
import { letterKey, points, prose, type Request } from './letter.ts'
import { findTwin, identityOf, post } from './letters.ts'

const recipient = z.string().trim().min(1).max(200)

export const report = defineTool({
  name: 'report',
  description:
    'Finish the job. Give each fact as a claim with a check, which the office runs itself. A claim is verified only if ' +
    'its text names what its check covers (address, file, quoted wording, recipient, count) and nothing else.',
  input: z.strictObject({
    summary: prose,
    claims: z
      .array(
        z
          .strictObject({ text: z.string().trim().max(2000).optional(), check: checkSchema.optional() })
          .refine((claim) => claim.text || claim.check, 'a claim needs a text or a check'),
      )
      .max(200)
      .optional(),
  }),
  offeredTo: (job) => job.kind === 'work',
  step: ({ summary }) => `Reported: ${headline(summary)}`,
  run({ summary, claims = [] }, { office, job, run }) {
    if (openWaits(office, job.id).length > 0 || hasUnseenEvents(office, job.id, run?.lastEvent ?? 0)) {
      throw new Refusal(
        `You cannot report yet: this job is waiting for an outcome that you have not seen. ${END_THE_RUN}`,
      )
    }
    office.store.transaction(() => {
      const body = office.secrets.redact({ summary, claims })
      const letter = post(office, { kind: 'report', sender: job.role, recipient: job.sender, job: job.id, body })
      office.store.update('jobs', job.id, { report: { ...body, letter: letter.id } })
    })
    return { job: job.id }
  },
})

export const handover = defineTool({
  name: 'handover',
  description: 'Give a colleague a job of their own. With wait: true, you are woken with their checked report.',
  input: z.strictObject({
    to: recipient,
    goal: prose,
    format: prose.optional(),
    context: points.optional().describe('Paths or addresses: links, never copies'),
    openPoints: points.optional(),
    risks: points.optional(),
    wait: z.boolean().optional(),
    key: letterKey.optional().describe('The same key never starts a second job'),
  }),
  offeredTo: (job) => job.kind === 'work',
  subjects: ({ to }, { office }) => [roleNamed(office, to).id],
  step: ({ to, goal }, { office }) => `Handed over to ${roleNamed(office, to).title}: ${headline(goal)}`,
  run({ to, wait, key, ...asked }, call) {
    const { office, job } = call
    const role = roleNamed(office, to)
    const identity = identityOf(job, 'handover', [role.id, asked], key)
    const twin = findTwin(office, identity)
    const exceeded = !twin && exceededByHandover(office, job, role)
    if (exceeded) {
      breakChain(office, job.chain, exceeded)
      throw new Refusal(`${exceeded} The whole chain has been stopped, and the owner is told.`)
    }
    // The brief's sources, tools and limits bind the whole chain, or a handover would be a way around them.
    const { sources, tools, limits } = job.request
    const request = { ...asked, context: asked.context?.map((link) => linkFor(call, link)), sources, tools, limits }
    return office.store.transaction(() => {
      const child = twin?.job
        ? getJob(office, twin.job)
        : startChild(call, role.id, job.project ?? role.project, request, identity)
      if (!wait) return { job: child.id }
      if (openWait(office, job.id, 'job', child.id) && hasEnded(child))
        settle(office, 'job', child.id, endEvent(office, child))
      return { job: child.id, next: END_THE_RUN }
    })
  },
})

function startChild(
  { office, job }: Call,
  role: string,
  project: string | undefined,
  request: Request,
  identity: string,
): Job {
  const child = createJob(office, { kind: 'work', parent: job, sender: job.role, role, project, request })
  post(office, { kind: 'handover', sender: job.role, recipient: role, job: child.id, body: request, identity })
  return child
}

function noteTool(kind: 'message' | 'feedback', description: string): Tool {
  return defineTool({
    name: kind,
    description,
    input: z.strictObject({ to: recipient, text: prose }),
    step: ({ to, text }) => `Wrote to ${to}: ${headline(text)}`,
    run({ to, text }, { office, job }) {
      const id = to.toLowerCase() === 'owner' ? 'owner' : roleNamed(office, to).id
      const identity = identityOf(job, kind, [id, text])
      return {
        letter: post(office, { kind, sender: job.role, recipient: id, job: job.id, body: { text }, identity }).id,
      }
    },
  })
}

export const message = noteTool(
  'message',
  'Leave a note for a colleague or "owner". It starts no work and gets no reply.',
)

export const feedback = noteTool(
  'feedback',
  "Object to a colleague's result, in their feedback folder. Never change it yourself.",
)

export const askOwner = defineTool({
  name: 'ask_owner',
  description: 'Ask the owner something that you cannot find out. You are woken with the answer.',
  input: z.strictObject({ question: prose, options: z.array(z.string().trim().min(1).max(200)).max(8).optional() }),
  offeredTo: (job) => job.kind === 'work',
  step: ({ question }) => `Asked you: ${headline(question)}`,
  run: (body, { office, job }) =>
    office.store.transaction(() => {
      const identity = identityOf(job, 'question', body)
      const { id } = post(office, {
        kind: 'question',
        sender: job.role,
        recipient: 'owner',
        job: job.id,
        body,
        identity,
      })
      openWait(office, job.id, 'answer', id)
      return { question: id, next: END_THE_RUN }
    }),
})
