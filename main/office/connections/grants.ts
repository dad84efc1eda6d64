import { z } from 'zod'
import { hasOpenWeb } from '../files/access.ts'
import { isFar } from '../links/links.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { projectNamed } from '../projects/projects.ts'
import { Refusal } from '../refusal.ts'
import { findRole, roleNamed } from '../roles/roles.ts'
import { spawnedAs } from '../spawning/family.ts'
import { defineTool, type Actor, type Call, type Tool } from '../tools/tool.ts'
import { accessTo, connectorOf, getConnection, listConnections } from './connections.ts'
import type { Access, Connection, Grants } from './connector.ts'

export const connectionName = z.string().min(1).max(200)

export function setGrants(office: Office, name: string, wanted: Grants): void {
  getConnection(office, name)
  const grants = {
    roles: wanted.roles?.map((role) => roleNamed(office, role).id),
    projects: wanted.projects?.map((project) => projectNamed(office, project)),
  }
  const who = grants.roles ? grants.roles.join(', ') || 'no role' : 'every role'
  const where = grants.projects ? `, in ${grants.projects.join(', ') || 'no project'}` : ''
  office.store.transaction(() => {
    office.store.update('connections', name, { grants })
    log(office, { actor: 'owner', kind: 'connection', text: `Granted ${name} to ${who}${where}`, detail: grants })
  })
}

function whyNot(actor: Actor, connection: Connection, use: 'propose' | 'read'): string | undefined {
  const [{ office, role, job }, { id, grants }] = [actor, connection]
  if (grants.roles && !grants.roles.includes(role.id)) return `${role.title} has not been granted ${id}`
  if (grants.projects && !grants.projects.includes(job.project ?? ''))
    return `${id} is granted only to jobs in certain projects, and this job is in ${job.project ?? 'none'}`
  // What it read could leave in the next address that it fetches.
  if (use === 'read' && !grants.roles && hasOpenWeb(role))
    return `${role.title} has the open web, so it reads ${id} only if that is granted to it by name`
  // A spawned role holds at most what its parent holds.
  const spawned = spawnedAs(office, role.id)
  if (spawned && isFar(spawned.parent) && !grants.roles)
    return `${role.title} was spawned from another office, so it uses ${id} only if that is granted to it by name`
  const parent = spawned?.endedAt === null && !isFar(spawned.parent) ? findRole(office, spawned.parent) : undefined
  return parent && whyNot({ office, role: parent, job }, connection, use)
}

export function grantedConnections(actor: Actor, use: 'propose' | 'read' = 'propose'): Connection[] {
  return listConnections(actor.office).filter((connection) => !whyNot(actor, connection, use))
}

export function refuseUngranted(actor: Actor, name: string, use: 'propose' | 'read'): void {
  const why = whyNot(actor, getConnection(actor.office, name), use)
  if (why) throw new Refusal(`${why}. The owner can change that under Connections.`)
}

/** The lines of a role's prompt that say which connections it has. */
export function describeConnections(actor: Actor): string[] {
  return grantedConnections(actor).map(({ id, kind, settings }) => {
    const about = connectorOf(actor.office, kind).describe?.(settings)
    return `${id} (${kind}${about ? `: ${about}` : ''})`
  })
}

interface Reader<Input, Settings> extends Pick<Tool<Input>, 'name' | 'description' | 'input' | 'step'> {
  kind: string
  /** Why a connection with these settings cannot be read, if it cannot. */
  closed?(settings: Settings): string | undefined
  read(input: Input, access: Access<Settings>, call: Call): Promise<object>
}

/** A tool that reads from a connection. A role is shown it only if it has one to use it on. */
export function defineReader<Input extends { connection: string }, Settings>(reader: Reader<Input, Settings>): Tool {
  const closed = ({ id, kind, settings }: Connection): string | undefined =>
    kind === reader.kind ? reader.closed?.(settings as Settings) : `${id} is a connection of the kind ${kind}.`
  return defineTool({
    ...reader,
    readOnly: true,
    shownTo: (actor) => (grantedConnections(actor, 'read').some((one) => !closed(one)) ? reader.input : undefined),
    subjects: ({ connection }) => [connection],
    run(input, call) {
      refuseUngranted(call, input.connection, 'read')
      const why = closed(getConnection(call.office, input.connection))
      if (why) throw new Refusal(why)
      return reader.read(input, accessTo<Settings>(call.office, input.connection), call)
    },
  })
}
