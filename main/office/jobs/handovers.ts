import { z } from 'zod'
import { admitChild } from '../breakers/chains.ts'
import { linkFor } from '../files/access.ts'
import { admitPaths } from '../files/paths.ts'
import { letterKey, points, prose, type Request } from '../letters/letter.ts'
import { findTwin, identityOf, post } from '../letters/letters.ts'
import { isFar, isOutsider } from '../links/links.ts'
import { proposeOutward } from '../links/outside.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { roleNamed, titleOf, type Role } from '../roles/roles.ts'
import { spawnedAs } from '../spawning/family.ts'
import { defineTool, END_THE_RUN, type Call } from '../tools/tool.ts'
import { headline } from '../wording.ts'
import { endEvent, stopFrom } from './ending.ts'
import { createJob, getJob, hasEnded, inherited, type Job } from './jobs.ts'
import { passJob } from './passing.ts'
import { openWait, settle, waitForJob } from './waits.ts'

/** The oldest open job with this goal, apart from those that `asker` knows of: its own line of descent and its own handovers. */
export function openJobWithGoal(office: Office, goal: string, asker?: Job): Job | undefined {
  const known = new Set<string>()
  for (let job = asker; job; job = job.parent ? getJob(office, job.parent) : undefined) known.add(job.id)
  return office.store
    .all<Job>(
      `SELECT * FROM jobs INDEXED BY jobs_goal WHERE request ->> 'goal' = ? AND endedAt IS NULL ORDER BY seq LIMIT 60`,
      goal,
    )
    .find((job) => job.kind === 'work' && !known.has(job.id) && (!asker || job.parent !== asker.id))
}

export const handover = defineTool({
  name: 'handover',
  description:
    'Give a colleague a job of their own. With wait: true, you are woken with their checked report. With pass: true, they take over your job.',
  input: z.strictObject({
    to: z.string().trim().min(1).max(200),
    goal: prose,
    format: prose.optional(),
    context: points.optional().describe('Paths or addresses: links, never copies'),
    openPoints: points.optional(),
    risks: points.optional(),
    wait: z.boolean().optional(),
    pass: z.boolean().optional(),
    key: letterKey.optional(),
  }),
  offeredTo: (job) => job.kind === 'work' && job.request.shape !== 'alone',
  subjects: ({ to }, { office }) => [roleNamed(office, to).id],
  step({ to, goal }, { office }) {
    const { id, title } = roleNamed(office, to)
    return `${isOutsider(office, id) ? 'Asked to hand' : 'Handed'} over to ${title}: ${headline(goal)}`
  },
  run({ to, wait, pass, key, ...asked }, call) {
    const { office, job } = call
    const role = roleNamed(office, to)
    const request = { ...asked, context: asked.context?.map((link) => linkFor(call, link)), ...inherited(job) }
    const outside = isOutsider(office, role.id)
    if (pass && isFar(role.id) && (outside || isFar(job.sender)))
      throw new Refusal(`This job cannot be passed to ${role.id}. Hand over a part of it instead.`)
    if (outside) {
      const { goal: text, format, limits, openPoints, risks, context } = request
      const letter = { to: role.id, text, format, limits, openPoints, risks, context, wait }
      return proposeOutward(call, { ...letter, letter: 'handover' }, key)
    }
    if (pass) {
      admitChild(office, job, role)
      passJob(office, job.id, role, job.role, request)
      return { job: job.id, next: 'The job is no longer yours. End this run.' }
    }
    const identity = identityOf(job, 'handover', [role.id, asked], key)
    const twin = findTwin(office, identity)?.job
    if (!twin) admitChild(office, job, role, request)
    const first = twin ? undefined : openJobWithGoal(office, asked.goal, job)
    return office.store.transaction(() => {
      const child = twin ? getJob(office, twin) : startChild(call, role, request, identity, first !== undefined)
      if (wait && hasEnded(child)) {
        const outcome = endEvent(office, child)
        // It has had this event before, and nothing would wake it again.
        if (!openWait(office, job.id, 'job', child.id)) return { job: child.id, outcome }
        settle(office, 'job', child.id, outcome)
      } else if (wait) waitForJob(office, job.id, child.id)
      const sameGoal =
        first &&
        `${titleOf(office, first.role)} already has a job with this goal (${first.id}). Yours starts when this run ends, unless you withdraw it.`
      return { job: child.id, ...(sameGoal ? { sameGoal } : wait && { next: END_THE_RUN }) }
    })
  },
})

function startChild({ office, job, run }: Call, role: Role, request: Request, identity: string, held: boolean): Job {
  // A spawned role works where it was placed.
  const project = (spawnedAs(office, role.id) && role.project) || (job.project ?? role.project)
  admitPaths(office, project, request.paths)
  const child = createJob(office, { kind: 'work', parent: job, sender: job.role, role: role.id, project, request })
  post(office, { kind: 'handover', sender: job.role, recipient: role.id, job: child.id, body: request, identity })
  if (held && run) {
    office.store.update('jobs', child.id, {
      state: 'waiting',
      reason: 'Another job has the same goal, and its sender has been told.',
    })
    openWait(office, child.id, 'run', run.id)
  }
  return child
}

export const withdraw = defineTool({
  name: 'withdraw',
  description: 'Stop a job that you handed over.',
  input: z.strictObject({ job: z.string().max(200) }),
  offeredTo: (job) => job.kind === 'work' && job.request.shape !== 'alone',
  step: () => 'Withdrew a handover',
  run({ job: id }, { office, job, role }) {
    const child = getJob(office, id)
    if (child.parent !== job.id || child.kind !== 'work')
      throw new Refusal('You can withdraw only what this job has handed over.')
    office.store.transaction(() => {
      // The withdrawer needs no waking to hear of it.
      office.store.run(`DELETE FROM waits WHERE job = ? AND kind = 'job' AND subject = ? AND open = 1`, job.id, id)
      stopFrom(office, id, `${role.title} withdrew it.`, role.id)
    })
    return { job: id, state: getJob(office, id).state }
  },
})
