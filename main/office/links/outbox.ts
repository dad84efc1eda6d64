import { rmSync } from 'node:fs'
import type { Office } from '../office.ts'
import { zipOf } from '../parcels/held.ts'
import type { Packing } from '../parcels/pack.ts'
import { inMs, newId } from '../store/store.ts'
import type { Body, Envelope } from './envelopes.ts'
import type { Link } from './links.ts'

const MOST_IN_A_BATCH = 200
const BATCH_BYTES = 1 << 20

/** For what the other office waits for, or must know whenever it comes back. */
const LONGEST_MS = 90 * 86_400_000
const PATIENT: string[] = ['offer', 'stop', 'standing', 'result', 'desk', 'spawned']

/**
 * Only the latest of these is worth sending. One that may be on its way stays in the queue all the same, or it could
 * arrive after the next, with a key that is new there.
 */
const SUPERSEDED: string[] = ['offer', 'standing', 'desk', 'spawned']

export interface Outgoing {
  /** The envelope's key. */
  id: string
  link: string
  lane: string
  body: Body
  deadline: string
  /** For a parcel that is not packed yet. */
  packing: Packing | null
  /** The letter here that it carries. */
  letter: string | null
}

interface Terms {
  withinMs?: number
  /** Files that go ahead of it, as a parcel. */
  packing?: Packing | undefined
  letter?: string
}

/** Call it in the transaction of the change that it tells of. Returns its key. */
export function enqueue(office: Office, link: Link, lane: string, body: Body, terms: Terms = {}): string {
  const { store } = office
  const { kind } = body
  const deadline = inMs(terms.withinMs ?? (PATIENT.includes(kind) ? LONGEST_MS : link.deadlineHours * 3_600_000))
  const row = { link: link.id, lane, deadline }
  const [id, parcel] = [kind === 'stop' ? stopKey(lane) : newId('env'), terms.packing && newId('parcel')]
  store.transaction(() => {
    if (SUPERSEDED.includes(kind) && link.line === 'offline') {
      const neverSent = 'DELETE FROM outbox WHERE link = ? AND lane = ? AND kind = ? AND deadline > ?'
      store.run(neverSent, link.id, lane, kind, new Date(Date.parse(link.since) + LONGEST_MS).toISOString())
    }
    if (parcel) store.insert('outbox', { ...row, id: parcel, kind: 'parcel', body: {}, packing: terms.packing })
    store.insert('outbox', { ...row, id, kind, body: office.secrets.redact({ ...body, parcel }), letter: terms.letter })
  })
  return id
}

export function dequeue(office: Office, { id }: Pick<Outgoing, 'id'>): void {
  office.store.run('DELETE FROM outbox WHERE id = ?', id)
  if (id.startsWith('parcel')) office.store.afterCommit(() => rmSync(zipOf(office, id), { force: true }))
}

/** By this the other office knows a job that its own stop has overtaken. */
export function stopKey(lane: string): string {
  return `stop-${lane}`
}

/** Stops a far job. What has not left of it stays here, apart from feedback, which outlasts a job. */
export function callBack(office: Office, link: Link, lane: string): void {
  const queued = `SELECT id FROM outbox WHERE link = ? AND lane = ? AND kind != 'feedback'`
  for (const unsent of office.store.all<Outgoing>(queued, link.id, lane)) dequeue(office, unsent)
  enqueue(office, link, lane, { kind: 'stop' })
}

function envelopeOf({ id, lane, deadline, body }: Outgoing): Envelope {
  return { key: id, lane, deadline, body }
}

const NOT_BEHIND_A_PARCEL = `NOT EXISTS (SELECT 1 FROM outbox AS ahead
  WHERE ahead.link = outbox.link AND ahead.lane = outbox.lane AND ahead.kind = 'parcel' AND ahead.seq < outbox.seq)`

/**
 * The next batch. It always starts at the oldest envelope that is not acknowledged, so batches may be lost, repeated or
 * overtaken and each lane still arrives in order. A parcel holds up its own lane alone.
 */
export function dueLetters({ store }: Office, link: string): Envelope[] {
  const sizes = store.all<{ seq: number; bytes: number }>(
    `SELECT seq, octet_length(body) AS bytes FROM outbox INDEXED BY outbox_link
     WHERE link = ? AND kind != 'parcel' AND ${NOT_BEHIND_A_PARCEL} ORDER BY seq LIMIT ?`,
    link,
    MOST_IN_A_BATCH,
  )
  let room = BATCH_BYTES
  return sizes
    .filter(({ bytes }, index) => (room -= bytes) >= 0 || index === 0)
    .flatMap(({ seq }) => store.get<Outgoing>('SELECT * FROM outbox WHERE seq = ?', seq) ?? [])
    .map(envelopeOf)
}

export function dueParcels({ store }: Office, link: string): Envelope[] {
  return store
    .all<Outgoing>(
      `SELECT * FROM outbox WHERE link = ? AND kind = 'parcel' AND packing IS NULL AND ${NOT_BEHIND_A_PARCEL} ORDER BY seq LIMIT 2`,
      link,
    )
    .map(envelopeOf)
}
