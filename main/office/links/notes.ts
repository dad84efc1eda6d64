// Messages and feedback between offices. Like those within one, they start no run.
import { getJob } from '../jobs/jobs.ts'
import type { Letter } from '../letters/letter.ts'
import { markDone, post } from '../letters/letters.ts'
import type { Office } from '../office.ts'
import { addToJob } from '../parcels/jobFiles.ts'
import { takeParcel, VALIDATE_IT } from '../parcels/held.ts'
import { Refusal } from '../refusal.ts'
import { findRole } from '../roles/roles.ts'
import type { BodyOf } from './envelopes.ts'
import { farJobOn, farJobWith } from './farJobs.ts'
import { findLink, partsOf, type Link } from './links.ts'
import { enqueue } from './outbox.ts'

type Note = Letter & { kind: 'message' | 'feedback' }

/** Queues the notes that are addressed to far roles. One about a job that is yet to leave stays until it has. */
export function sweepNotes(office: Office): void {
  const waiting = office.store.all<Note>(
    `SELECT * FROM letters INDEXED BY letters_far WHERE state = 'inbox' AND recipient LIKE '%@%'
     AND kind IN ('message', 'feedback') ORDER BY seq`,
  )
  for (const note of waiting) {
    const link = findLink(office, partsOf(note.recipient).machine)
    const concerned = note.about ? getJob(office, note.about) : undefined
    const trip = concerned && farJobWith(office, concerned.id, note.recipient)
    if (!link || (!link.sameOwner && note.sender !== 'owner'))
      office.store.update('letters', note.id, { state: 'stale' })
    else if (concerned?.role !== note.recipient || (trip && trip.standing !== 'over')) sendNote(office, link, note)
  }
}

export function sendNote(office: Office, link: Link, note: Note): void {
  const { id, kind, sender, recipient, job, about, body } = note
  const far = farJobWith(office, about, recipient) ?? farJobWith(office, job, recipient)
  const packing = body.files && about ? { paths: body.files, job: about, role: recipient } : undefined
  const sent = { kind, from: sender, to: partsOf(recipient).role, text: body.text }
  enqueue(office, link, far?.lane ?? 'notes', sent, { letter: id, packing })
  markDone(office, note)
}

/** A note reaches a role that is offered, or the other end of a far job while that lasts. */
export function takeNote(office: Office, link: Link, lane: string, note: BodyOf<'message' | 'feedback'>): void {
  const far = farJobOn(office, link.id, lane)
  const job = far && getJob(office, far.job)
  const party = far?.standing === 'over' ? undefined : far?.way === 'in' ? job?.role : job?.sender
  const recipient = (far?.way === 'in' && party) || note.to
  if (recipient !== party && !(link.offer.roles.includes(note.to) && findRole(office, note.to)))
    throw new Refusal(`The role ${note.to} is not offered over this link.`)
  const about = note.kind === 'message' && far?.way === 'in' ? far.job : undefined
  const parcel = note.parcel && about ? takeParcel(office, link, note.parcel) : undefined
  if (parcel && about) addToJob(office, about, [parcel])
  const text = parcel ? `${note.text}\n\nThe files are in ${parcel}. ${VALIDATE_IT}` : note.text
  const sender = `${note.from}@${link.id}`
  post(office, { kind: note.kind, sender, recipient, job: job?.id ?? null, about, body: { text } })
}
