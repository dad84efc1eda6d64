import { createWriteStream, mkdirSync, renameSync, rmSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import type { Ack, BodyOf, Envelope } from '../links/envelopes.ts'
import { farJobOn } from '../links/farJobs.ts'
import { earlierAck, openEnvelope, record } from '../links/inbox.ts'
import { getLink } from '../links/links.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { messageOf, Refusal } from '../refusal.ts'
import { inMs, newId } from '../store/store.ts'
import { shorten } from '../wording.ts'
import { folderOf, zipOf } from './held.ts'
import { limits } from './names.ts'
import { measuring } from './pack.ts'
import { unpack } from './unpack.ts'

const MOST_BYTES_A_DAY = 20 * 2 ** 30

/** The parcels that are being written, by their place in the vault. */
const arriving = new Map<string, { office: Office; link: string; bytes: number }>()

function admit(office: Office, name: string, envelope: Envelope, zip: string): BodyOf<'parcel'> {
  const body = openEnvelope(envelope)
  if (body.kind !== 'parcel') throw new Refusal('That is no parcel.')
  if (getLink(office, name).offer.roles.length === 0 && !farJobOn(office, name, envelope.lane))
    throw new Refusal('No role is offered over this link, so it takes no parcels.')
  const bytes = Math.max(body.size, body.unpacked)
  if (bytes > limits.bytes * 1.01)
    throw new Refusal(`It is larger than ${limits.bytes / 2 ** 30} GB, which is the limit.`)
  const today = office.store.number('SELECT total(bytes) FROM inbox WHERE link = ? AND at > ?', name, inMs(-86_400_000))
  if (today + bytes > MOST_BYTES_A_DAY)
    throw new Refusal(
      `One link may bring ${MOST_BYTES_A_DAY / 2 ** 30} GB of parcels in a day, and this would pass that.`,
    )
  const others = [...arriving.values()].filter((one) => one.office === office && one.link === name)
  // No refusal, since some of them may break off: it is sent again.
  if (others.reduce((sum, one) => sum + one.bytes, today + bytes) > MOST_BYTES_A_DAY)
    throw new Error(`Too many parcels from ${name} are on their way.`)
  arriving.set(zip, { office, link: name, bytes })
  return body
}

/**
 * Streams a parcel into the vault, checks it there, and only then moves it where a letter can link to it. A transfer that
 * breaks off throws, so that it is tried again. A parcel that arrives and is wrong is refused for good.
 */
export async function receiveParcel(
  office: Office,
  link: string,
  envelope: Envelope,
  contents: () => Promise<Readable>,
): Promise<Ack> {
  const { key } = envelope
  const earlier = earlierAck(office, link, key)
  if (earlier) return earlier
  const zip = zipOf(office, newId('arriving'))
  const apart = `${zip}.unpacked`
  let refused: string | undefined
  try {
    const { sha256, size, unpacked } = admit(office, link, envelope, zip)
    mkdirSync(dirname(zip), { recursive: true })
    const meter = measuring(size)
    const source = await contents().catch((error: unknown) => Promise.reject(new Error(messageOf(error))))
    await pipeline(source, meter, createWriteStream(zip), { signal: office.closing })
    if (meter.measure().sha256 !== sha256)
      throw new Refusal('It is damaged: it does not have the hash that was announced.')
    await unpack(zip, apart, unpacked).catch((error: unknown) => Promise.reject(new Refusal(messageOf(error))))
    office.closing.throwIfAborted()
    getLink(office, link)
    // It may have come by both ways at once.
    const meanwhile = earlierAck(office, link, key)
    if (meanwhile) return meanwhile
    const place = folderOf(office, link, key)
    rmSync(place, { recursive: true, force: true })
    mkdirSync(dirname(place), { recursive: true })
    renameSync(apart, place)
    record(office, link, envelope, { bytes: unpacked })
  } catch (error) {
    if (!(error instanceof Refusal) || office.closing.aborted) throw error
    refused = shorten(error.message.replaceAll(office.folder.root, ''), 2000)
    office.store.transaction(() => {
      if (!earlierAck(office, link, key)) record(office, link, envelope, { refused })
      log(office, { actor: 'office', kind: 'refused', text: `Refused a parcel from ${link}: ${refused}` })
    })
  } finally {
    arriving.delete(zip)
    await Promise.all([zip, apart].map((path) => rm(path, { recursive: true, force: true })))
  }
  return { key, refused }
}
