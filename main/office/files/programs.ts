import { getJob } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { messageOf } from '../refusal.ts'
import { findRole } from '../roles/roles.ts'
import type { Actor } from '../tools/tool.ts'
import { placesOf } from './access.ts'
import { isRecorded, writersIn } from './record.ts'
import { recordProject, sweep } from './sweep.ts'

/** Whose a program is. A call that the owner has signed has no run. */
type Running = Actor & { run?: { id: string } | undefined }

/**
 * Runs a program that writes files by itself, such as a shell line, and records what it changed as its job's.
 * `work` must not resolve until the program and all that it started have ended.
 */
export async function recordingChanges<T>(running: Running, work: () => Promise<T>): Promise<T> {
  const { office } = running
  await recordProjectOnce(running)
  for (const place of placesOf(running, 'write')) await sweep(office, place)
  return attributing(running, work)
}

async function attributing<T>(running: Running, work: () => Promise<T>): Promise<T> {
  const { office, role, job, run } = running
  const writer = { actor: role.id, job: job.id, run: run?.id, places: placesOf(running, 'write') }
  writersIn(office).add(writer)
  try {
    return await work()
  } finally {
    try {
      for (const place of writer.places) await sweep(office, place)
    } finally {
      writersIn(office).delete(writer)
    }
  }
}

/** The same for a run's own program. One that uses only the office's tools is not kept waiting. */
export function recordingRun<T>(running: Running, work: () => Promise<T>): Promise<T> {
  if (writesByItself(running)) return recordingChanges(running, work)
  inBackground(running.office, recordProjectOnce(running))
  return work()
}

function writesByItself({ office, role }: Actor): boolean {
  return !office.runtimes.find(({ name }) => name === role.runtime)?.usesOnlyTools
}

async function recordProjectOnce({ office, job }: Actor): Promise<void> {
  if (job.project && !isRecorded(office, `projects/${job.project}`)) await recordProject(office, job.project)
}

/** For work on the record that nobody waits for. The next sweep makes up for a failure. */
function inBackground(office: Office, work: Promise<unknown>): void {
  work.catch((error: unknown) => {
    if (!office.closing.aborted) console.error(`Could not record which files changed: ${messageOf(error)}`)
  })
}

/** What a run's program changed before the office was killed is still that run's. */
export function recordKilledRun(office: Office, run: { id: string; job: string }): void {
  const job = getJob(office, run.job)
  const role = findRole(office, job.role)
  if (!role || !writesByItself({ office, role, job })) return
  inBackground(
    office,
    attributing({ office, role, job, run }, () => Promise.resolve()),
  )
}
