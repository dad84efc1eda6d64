import { isAbsolute, resolve } from 'node:path'
import { isWithin } from '../folder.ts'
import { getJob, type Job } from '../jobs/jobs.ts'
import type { Request } from '../letters/letter.ts'
import type { Office } from '../office.ts'
import { levelOf } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'
import { findRole } from '../roles/roles.ts'
import type { Actor } from '../tools/tool.ts'

/** The parts of its project that a job may change, and that its run holds against other jobs. */
export function pathsOf({ office, role, job }: Actor): string[] {
  const { permissions } = role
  const onlyReads =
    job.kind === 'review' ||
    role.duty === 'overview' ||
    role.duty === 'observer' ||
    levelOf({ permissions }, { ability: 'write', otherwise: 'free' }) === 'never'
  return job.project && !onlyReads ? namedPaths(office, job, office.folder.project(job.project)) : []
}

/** A job's paths bind all that stems from it, or a handover would be a way around them. */
function namedPaths(office: Office, job: Job, project: string): string[] {
  const parent = parentOf(office, job)
  const outer = parent?.project === job.project ? namedPaths(office, parent, project) : [project]
  if (!job.request.paths?.length) return outer
  return job.request.paths
    .map((path) => resolve(project, path))
    .flatMap((own) => outer.flatMap((one) => (isWithin(one, own) ? own : isWithin(own, one) ? one : [])))
}

/** Refuses paths that could not mean what their writer wanted. */
export function admitPaths({ folder }: Office, project: string | null | undefined, paths: string[] = []): void {
  for (const path of paths) {
    if (!project) throw new Refusal('Paths are parts of a project, and this job has none. Name a project too.')
    if (path.includes('*')) throw new Refusal(`The path ${path} holds a "*". Name the files or folders themselves.`)
    if (!isWithin(folder.project(project), resolve(folder.project(project), path)))
      throw new Refusal(`The path ${path} is outside the project ${project}. Name a file or folder inside it.`)
  }
}

/** Tells which of the files that `maker` made the job may change. Only the owner and the maker can hand one over. */
export function handedOver({ office, role, job }: Actor, maker: string): (real: string) => boolean {
  if (maker === role.id || !findRole(office, maker)) return () => true
  // Every letter between this job and the maker or the owner must name the file. A subagent has what its parent has.
  const letters: Request[] = []
  for (let holder: Job | undefined = job; holder && holder.role !== maker; holder = parentOf(office, holder))
    if (!isSubagent(holder)) letters.push({ ...holder.request, context: linksThatHandOver(office, holder, maker) })
  const project = office.folder.project(job.project ?? '')
  return (real) =>
    letters.every(
      ({ context = [], paths = [] }) =>
        context.some((link) => isAbsolute(link) && isWithin(link, real)) ||
        paths.some((path) => resolve(project, path) === real),
    )
}

/** Whoever passes a job on may add links to it. They let the new holder read, and hand over only the passer's own files. */
function linksThatHandOver({ store }: Office, { id, request }: Job, maker: string): string[] | undefined {
  const letters = store.all<{ sender: string; body: Request }>(
    `SELECT sender, body FROM letters WHERE job = ? AND +kind IN ('brief', 'handover') ORDER BY seq`,
    id,
  )
  return request.context?.filter((link) => {
    const first = letters.findIndex(({ body }) => body.context?.includes(link))
    return first <= 0 || letters[first]?.sender === maker
  })
}

export function parentOf(office: Office, { parent }: Job): Job | undefined {
  return parent === null ? undefined : getJob(office, parent)
}

export function isSubagent({ kind }: { kind: string }): boolean {
  return kind === 'subagent'
}
