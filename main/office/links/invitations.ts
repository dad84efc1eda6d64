import { hash, randomBytes } from 'node:crypto'
import { hostname, networkInterfaces } from 'node:os'
import { z } from 'zod'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { parseOrRefuse, Refusal } from '../refusal.ts'
import { slug } from '../roles/personnelFile.ts'
import { settingsOf } from '../settings/settings.ts'
import { inMs, newId, now } from '../store/store.ts'
import { offeredSchema, refuseOtherProtocol, SPEAKS, speaksSchema } from './envelopes.ts'
import { findLink, secretId, type Address, type Link, type LinkDoor, type Offer } from './links.ts'
import { admitOffer, offeredIn, takeOffer, type Offered } from './offers.ts'

const secret = z.string().regex(/^[\w-]{40,100}$/)

const fileSchema = z.object({
  countersign: z.literal('invitation'),
  speaks: speaksSchema,
  from: z.string().max(200),
  host: z.string().min(1).max(255),
  port: z.int().min(1).max(65_535),
  fingerprint: z.hash('sha256'),
  secret,
  expiresAt: z.iso.datetime(),
  sameOwner: z.boolean(),
  offers: offeredSchema,
})

export const helloSchema = z.object({
  speaks: speaksSchema,
  name: z.string().max(200),
  fingerprint: z.hash('sha256'),
  token: secret,
  sameOwner: z.boolean(),
  offers: offeredSchema,
})

export interface Invitation {
  id: string
  /** What the office that accepts it will be called here. Without it, what that office calls itself. */
  name: string | null
  sameOwner: number
  offer: Offer
  listen: Address
  address: Address
  expiresAt: string
  state: 'open' | 'used' | 'revoked'
}

export interface Inviting {
  offer: Offer
  sameOwner: boolean
  name?: string | undefined
  /** HOST or HOST:PORT. Without it, only offices on this machine can use the invitation. */
  listen?: string | undefined
  /** What the other office dials, where a router or a container stands in between. */
  address?: string | undefined
  hours: number
}

export const digest = (token: string): string => hash('sha256', token)

/** This machine's addresses that another might reach. */
export function ownAddresses(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((all) => all ?? [])
    .flatMap(({ address, family, internal }) => (family === 'IPv4' && !internal ? address : []))
}

function splitAddress(text: string): { host: string; port: number | undefined } {
  const url = URL.parse(`link://${text.split(':').length > 2 && !text.startsWith('[') ? `[${text}]` : text}`)
  if (!url?.hostname || url.pathname) throw new Refusal(`${text} is not an address. Give HOST or HOST:PORT.`)
  return { host: url.hostname.replaceAll(/[[\]]/g, ''), port: url.port ? Number(url.port) : undefined }
}

function freeName(office: Office, wanted: string): string {
  const name = slug(wanted)
  if (!name) throw new Refusal(`"${wanted}" cannot name a machine: it needs a letter or a digit.`)
  if (findLink(office, name)) throw new Refusal(`There is already a link called ${name}. Choose another name.`)
  return name
}

function ownName(office: Office): string {
  return settingsOf(office).businessName || hostname()
}

/** Opens the link door, and returns the invitation's id. */
export async function invite(office: Office, asked: Inviting): Promise<string> {
  const offer = admitOffer(office, asked.offer, asked.sameOwner)
  const name = asked.name && freeName(office, asked.name)
  const wanted = splitAddress(asked.listen ?? '127.0.0.1')
  const everywhere = wanted.host === '0.0.0.0' || wanted.host === '::'
  const outer = asked.address ? splitAddress(asked.address) : undefined
  const host = outer?.host ?? (everywhere ? (ownAddresses()[0] ?? '127.0.0.1') : wanted.host)
  const listen = await (await office.linkDoor()).listen(wanted.host, wanted.port)
  const [id, secret] = [newId('invitation'), randomBytes(32).toString('base64url')]
  const terms = { name, sameOwner: asked.sameOwner, offer, listen, address: { host, port: outer?.port ?? listen.port } }
  office.store.transaction(() => {
    const expiresAt = inMs(asked.hours * 3_600_000)
    office.store.insert('invitations', { id, ...terms, secretHash: digest(secret), expiresAt, state: 'open' })
    office.secrets.set(secretId(id), secret)
    log(office, { actor: 'owner', kind: 'link', text: 'Wrote an invitation to another office', detail: terms })
  })
  return id
}

export function openInvitations({ store }: Office): Invitation[] {
  return store.all(`SELECT * FROM invitations WHERE state = 'open' AND expiresAt > ? ORDER BY rowid`, now())
}

function openInvitation(office: Office, id: string): Invitation {
  const invitation = openInvitations(office).find((one) => one.id === id)
  if (!invitation) throw new Refusal(`No invitation ${id} is open. It may have been used, or have expired.`)
  return invitation
}

/** The file that the owner carries over. Whoever has it can link, once. */
export async function invitationFile(office: Office, id: string): Promise<string> {
  const { address, expiresAt, sameOwner, offer } = openInvitation(office, id)
  const file: z.infer<typeof fileSchema> = {
    countersign: 'invitation',
    speaks: SPEAKS,
    from: ownName(office),
    ...address,
    fingerprint: (await office.linkDoor()).fingerprint,
    secret: office.secrets.get(secretId(id)) ?? '',
    expiresAt,
    sameOwner: sameOwner === 1,
    offers: offeredIn(office, offer),
  }
  return `${JSON.stringify(file, null, 2)}\n`
}

export function revokeInvitation(office: Office, id: string): void {
  office.store.transaction(() => {
    office.store.update('invitations', openInvitation(office, id).id, { state: 'revoked' })
    office.secrets.set(secretId(id), undefined)
    log(office, { actor: 'owner', kind: 'link', text: 'Revoked an invitation' })
  })
}

export function readInvitation(text: string): z.infer<typeof fileSchema> {
  let value: unknown
  try {
    value = JSON.parse(text.trim())
  } catch {
    throw new Refusal('That file is no invitation. "countersign link invite" writes one, as does the Machines screen.')
  }
  const speaks = z.object({ speaks: speaksSchema }).safeParse(value).data?.speaks
  if (speaks) refuseOtherProtocol(speaks)
  const file = parseOrRefuse(fileSchema, value, 'The invitation')
  if (file.expiresAt <= now()) throw new Refusal('This invitation has expired. Ask for a new one.')
  return file
}

type NewLink = Pick<Link, 'id' | 'fingerprint' | 'offer' | 'listen' | 'address'> & { sameOwner: boolean }

function addLink(office: Office, fields: NewLink & { accepted: boolean }, token: string, theirs: Offered): void {
  const { id, sameOwner, offer } = fields
  office.store.run('DELETE FROM links WHERE id = ? AND endedAt IS NOT NULL', id)
  office.store.insert('links', { ...fields, tokenHash: digest(token), told: offeredIn(office, offer), since: now() })
  office.secrets.set(secretId(id), token)
  takeOffer(office, findLink(office, id) as Link, theirs)
  const text = `Linked with ${id}, ${sameOwner ? 'an office of your own' : "another owner's office"}`
  log(office, { actor: 'owner', kind: 'link', text, detail: fields })
}

interface Accepting {
  name: string
  offer: Offer
  /** False treats it as another owner's office, whatever the invitation says. */
  sameOwner?: boolean | undefined
  /** False keeps this office's door shut, so that it fetches its letters. */
  listen: boolean
}

export async function accept(office: Office, text: string, asked: Accepting): Promise<string> {
  const file = readInvitation(text)
  const sameOwner = file.sameOwner && asked.sameOwner !== false
  const offer = admitOffer(office, asked.offer, sameOwner)
  const door: LinkDoor = await office.linkDoor()
  const token = door.tokenFor(file.secret)
  if (file.fingerprint === door.fingerprint)
    throw new Refusal('This office wrote that invitation. Take it to the other one.')
  if (office.store.number('SELECT count(*) FROM links WHERE tokenHash = ?', digest(token))) throw new Refusal(USED)
  const id = freeName(office, asked.name)
  const hello = { name: ownName(office), fingerprint: door.fingerprint, token, sameOwner }
  const { answer, from } = await door.join(file, { speaks: SPEAKS, ...hello, offers: offeredIn(office, offer) })
  const theirs = parseOrRefuse(offeredSchema, answer, "The other office's answer")
  const listen = asked.listen ? await door.listen(from) : null
  const address = { host: file.host, port: file.port }
  const link = { id: freeName(office, id), fingerprint: file.fingerprint, sameOwner, offer, listen, address }
  office.store.transaction(() => addLink(office, { ...link, accepted: true }, token, theirs))
  return id
}

const USED = 'This invitation has been used already. Ask for a new one.'

export function invitationFor({ store }: Office, secret: string): Invitation | undefined {
  return store.get<Invitation>('SELECT * FROM invitations WHERE secretHash = ?', digest(secret))
}

/** The other side of `accept`. */
export function welcome(office: Office, invitation: Invitation, hello: z.infer<typeof helloSchema>): Offered {
  const again = office.store.get<Link>(
    'SELECT * FROM links WHERE tokenHash = ? AND endedAt IS NULL',
    digest(hello.token),
  )
  if (again) return offeredIn(office, again.offer)
  if (invitation.state === 'used') throw new Refusal(USED)
  if (invitation.state === 'revoked') throw new Refusal('This invitation has been revoked. Ask for a new one.')
  if (invitation.expiresAt <= now()) throw new Refusal('This invitation has expired. Ask for a new one.')
  const stem = invitation.name ?? (slug(hello.name) || 'office')
  let id = stem
  for (let count = 2; findLink(office, id); count++) id = `${stem}-${count}`
  const sameOwner = invitation.sameOwner === 1 && hello.sameOwner
  const offer = { ...invitation.offer, spawn: invitation.offer.spawn && sameOwner }
  const link = { id, fingerprint: hello.fingerprint, sameOwner, offer, listen: invitation.listen, address: null }
  office.store.transaction(() => {
    office.store.update('invitations', invitation.id, { state: 'used' })
    office.secrets.set(secretId(invitation.id), undefined)
    addLink(office, { ...link, accepted: false }, hello.token, hello.offers)
  })
  return offeredIn(office, offer)
}
