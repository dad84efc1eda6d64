import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { messageOf, parseOrRefuse, Refusal } from '../refusal.ts'
import type { Connection, Connector } from './connector.ts'

export interface NewConnection {
  name: string
  kind: string
  settings: Record<string, string>
  /** Left out, a connection that is being changed keeps its secret. */
  secret?: string | undefined
}

export function connectorOf({ connectors }: Office, kind: string): Connector {
  const connector = connectors.find((one) => one.kind === kind)
  if (connector) return connector
  throw new Refusal(
    `There is no kind of connection "${kind}". The kinds are: ${connectors.map((one) => one.kind).join(', ')}.`,
  )
}

export function listConnections({ store }: Office): Connection[] {
  return store.all('SELECT * FROM connections ORDER BY id')
}

export function getConnection(office: Office, id: string): Connection {
  const connection = office.store.get<Connection>('SELECT * FROM connections WHERE id = ?', id)
  if (connection) return connection
  const others = listConnections(office).map((one) => `${one.id} (${one.kind})`)
  throw new Refusal(
    `There is no connection "${id}". ${others.length > 0 ? `The office has: ${others.join(', ')}.` : 'The owner has not added any yet.'}`,
  )
}

export function secretOf(office: Office, connection: Connection): string | undefined {
  return office.secrets.get(`connection ${connection.id}`)
}

function admitted(office: Office, { kind, settings }: Pick<NewConnection, 'kind' | 'settings'>): unknown {
  const connector = connectorOf(office, kind)
  const filled = Object.fromEntries(Object.entries(settings).filter(([, value]) => value.trim() !== ''))
  const parsed = parseOrRefuse(connector.settings, filled, `The ${kind} connection`)
  return connector.admit?.(parsed, office) ?? parsed
}

/** What the secret is called, if a connection with these settings needs one. */
export function secretNeeded(office: Office, wanted: Pick<NewConnection, 'kind' | 'settings'>): string | undefined {
  return connectorOf(office, wanted.kind).secret?.(admitted(office, wanted))
}

/** Adds a connection, or replaces the settings of the one with this name. */
export function saveConnection(office: Office, wanted: NewConnection): void {
  const { name, kind, secret } = wanted
  if (!/^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$/u.test(name))
    throw new Refusal('A connection needs a name of letters, digits and dashes.')
  const settings = admitted(office, wanted)
  const before = office.store.get<Connection>('SELECT * FROM connections WHERE id = ?', name)
  if (before && before.kind !== kind)
    throw new Refusal(`"${name}" is already a ${before.kind} connection. Choose another name.`)
  const needed = connectorOf(office, kind).secret?.(settings)
  if (needed && !secret && !office.secrets.has(`connection ${name}`))
    throw new Refusal(`The connection needs its ${needed}.`)
  office.store.transaction(() => {
    office.store.run('INSERT OR REPLACE INTO connections (id, kind, settings) VALUES (?, ?, ?)', name, kind, settings)
    if (secret) office.secrets.set(`connection ${name}`, secret)
    const text = `${before ? 'Changed' : 'Added'} the ${kind} connection ${name}`
    log(office, { actor: 'owner', kind: 'connection', text, detail: { settings } })
  })
}

export function removeConnection(office: Office, name: string): void {
  const { kind } = getConnection(office, name)
  office.store.transaction(() => {
    office.store.run('DELETE FROM connections WHERE id = ?', name)
    office.secrets.set(`connection ${name}`, undefined)
    log(office, { actor: 'owner', kind: 'connection', text: `Removed the ${kind} connection ${name}` })
  })
}

export async function testConnection(office: Office, name: string): Promise<void> {
  const connection = getConnection(office, name)
  try {
    await connectorOf(office, connection.kind).test(connection.settings, secretOf(office, connection))
  } catch (error) {
    throw new Refusal(`${name} does not work: ${office.secrets.redact(messageOf(error))}`)
  }
}
