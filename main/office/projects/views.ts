import { listConnections } from '../connections/connections.ts'
import { getJob, jobTitle } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { listRoles, titleOf } from '../roles/roles.ts'
import { projectNamed, projectOf, type Project } from './projects.ts'

export interface ProjectView extends Project {
  name: string
  folder: string
  /** Those whose jobs work here unless the brief names another project. */
  roles: { id: string; title: string }[]
  connections: string[]
  /** The latest jobs that changed its files. */
  jobs: { id: string; role: string; roleTitle: string; title: string; files: number; at: string }[]
}

export function projectView(office: Office, name: string): ProjectView {
  const changed = office.store.all<{ id: string; files: number; at: string }>(
    `SELECT job AS id, count(DISTINCT path) AS files, max(at) AS at
     FROM (SELECT * FROM changes WHERE area = ? ORDER BY seq DESC LIMIT 20000)
     WHERE job IS NOT NULL GROUP BY job ORDER BY max(seq) DESC LIMIT 30`,
    `projects/${projectNamed(office, name)}`,
  )
  return {
    ...projectOf(office, name),
    name,
    folder: office.folder.project(name),
    roles: listRoles(office).flatMap(({ id, title, project }) => (project === name ? { id, title } : [])),
    connections: listConnections(office).flatMap(({ id, grants }) =>
      grants.projects?.includes(name) === false ? [] : id,
    ),
    jobs: changed.map((row) => {
      const job = getJob(office, row.id)
      return { ...row, role: job.role, roleTitle: titleOf(office, job.role), title: jobTitle(job) }
    }),
  }
}
