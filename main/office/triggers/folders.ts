import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import { areaOf, notice } from '../files/record.ts'
import { getJob, type Job } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { fire, freeAt } from './fire.ts'
import { newFiles, rememberFile } from './seen.ts'
import type { Trigger } from './triggers.ts'

/** A file counts as whole once nothing has touched it for this long. */
const QUIET_MS = 750

/** Starts a job for each new file in a trigger's folder. Returns when to look again, for those that are not ready. */
export function takeNewFiles(office: Office, trigger: Trigger, folder: string): number {
  let again = Infinity
  for (const name of newFiles(office, trigger.id, folder)) {
    const file = join(folder, name)
    const touched = lstatSync(file, { throwIfNoEntry: false })?.ctimeMs
    if (touched === undefined) continue
    const ready = Math.max(touched > Date.now() + 60_000 ? 0 : touched + QUIET_MS, freeAt(office, trigger))
    if (ready > Date.now()) {
      again = Math.min(again, ready)
      continue
    }
    office.store.transaction(() => {
      rememberFile(office, trigger.id, name)
      fire(office, trigger, { file, cause: writerOf(office, trigger, file, touched) })
    })
  }
  return again
}

/**
 * The job that wrote a file, by the office's record. Outside the folders on record only a role with no sandbox can
 * write, and the file is put down to it if it was at work for this trigger at that moment.
 */
function writerOf(office: Office, trigger: Trigger, file: string, touched: number): Job | undefined {
  notice(office, file)
  const path = office.folder.show(file)
  const recorded = office.store.get<{ job: string | null }>(
    'SELECT job FROM changes WHERE area = ? AND path = ? ORDER BY seq DESC LIMIT 1',
    areaOf(path),
    path,
  )
  const at = new Date(touched).toISOString()
  const writer =
    recorded ??
    office.store.get<{ job: string }>(
      `SELECT runs.job FROM (SELECT job FROM firings WHERE trigger = ? ORDER BY at DESC LIMIT 200) AS fired
       JOIN jobs ON jobs.chain = fired.job JOIN runs ON runs.job = jobs.id JOIN roles ON roles.id = jobs.role
       WHERE file ->> 'sandbox' = 'none' AND runs.startedAt <= ? AND coalesce(runs.endedAt, ?) >= ? ORDER BY runs.seq DESC`,
      trigger.id,
      at,
      at,
      at,
    )
  return writer?.job ? getJob(office, writer.job) : undefined
}
