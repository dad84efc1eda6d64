import { hash } from 'node:crypto'
import type { Job } from '../jobs/jobs.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { titleOf } from '../roles/roles.ts'
import { newId, now } from '../store/store.ts'
import { headline } from '../wording.ts'
import { textOf, type Letter, type LetterContent } from './letter.ts'
import { fileLetter } from './letterFiles.ts'

/** What one run is given of a role's unread notes. The rest stay in the inbox. */
const NOTES_PER_RUN = 20
const NOTE_CHARACTERS_PER_RUN = 16_000

/** Two letters or proposals are one when they share a sender's key or, with no key, their content between two wake-ups. */
export function identityOf(job: Job, kind: string, content: unknown, key?: string): string {
  return hash('sha256', JSON.stringify(key ? [kind, job.role, key] : [kind, job.id, job.wakeUps, content]))
}

export function findTwin({ store }: Office, identity: string | undefined): Letter | undefined {
  return store.get<Letter>('SELECT * FROM letters WHERE identity = ?', identity)
}

export function getLetter({ store }: Office, id: string): Letter {
  const letter = store.get<Letter>('SELECT * FROM letters WHERE id = ?', id)
  if (!letter) throw new Refusal(`There is no letter ${id}.`)
  return letter
}

type Outgoing = LetterContent &
  Pick<Letter, 'sender' | 'recipient' | 'job'> & { identity?: string | undefined; about?: string | undefined }

export function post(office: Office, outgoing: Outgoing): Letter {
  return office.store.transaction(() => {
    const twin = findTwin(office, outgoing.identity)
    if (twin) return twin
    const id = newId('letter')
    const over =
      outgoing.about && office.store.number('SELECT endedAt IS NOT NULL FROM jobs WHERE id = ?', outgoing.about)
    office.store.insert('letters', {
      ...outgoing,
      state: over ? 'stale' : 'inbox',
      body: office.secrets.redact(outgoing.body),
      id,
      at: now(),
    })
    const letter = getLetter(office, id)
    const to = letter.recipient === 'owner' ? 'you' : titleOf(office, letter.recipient)
    const text = `Wrote a ${letter.kind === 'feedback' ? 'note of feedback' : letter.kind} to ${to}: ${headline(textOf(letter))}`
    log(office, { actor: letter.sender, kind: letter.kind, text, job: letter.job, detail: { letter: id } })
    office.store.afterCommit(() => fileLetter(office, letter))
    return letter
  })
}

export function markDone(office: Office, letter: Letter): void {
  const moved = office.store.run(`UPDATE letters SET state = 'done' WHERE id = ? AND state != 'done'`, letter.id)
  if (moved) office.store.afterCommit(() => fileLetter(office, { ...letter, state: 'done' }))
}

/** Marks the unread messages about a job as stale and, with `request`, also the brief or handover that nobody has taken up. */
export function markStale(office: Office, job: string, request: boolean): void {
  const unread = office.store.all<Letter>(`SELECT * FROM letters WHERE about = ? AND +state = 'inbox'`, job)
  const asked = request ? letterOf(office, job) : undefined
  for (const letter of asked?.state === 'inbox' ? [asked, ...unread] : unread) {
    office.store.update('letters', letter.id, { state: 'stale' })
    office.store.afterCommit(() => fileLetter(office, { ...letter, state: 'stale' }))
  }
}

/** The brief or handover that gave a job to its holder. Reviews and subagents have none. */
export function letterOf({ store }: Office, job: string): Letter | undefined {
  return store.get<Letter>(
    `SELECT * FROM letters WHERE job = ? AND +kind IN ('brief', 'handover') ORDER BY seq DESC`,
    job,
  )
}

/** Asked at every tool call, so it must not go through the reports that nobody waited for, which stay in the inbox. */
const UNREAD = `FROM letters INDEXED BY letters_notes WHERE recipient = ? AND state = 'inbox' AND kind IN ('message', 'feedback')`

/**
 * The newest unread messages and feedback after `after` that fit in a prompt, oldest first. One about a job of the same
 * role goes to that job alone, and a subagent or an observer gets no others.
 */
export function unreadNotes({ store }: Office, job: string, after: number): Letter[] {
  const reader = store.get<Pick<Job, 'role' | 'kind'>>('SELECT role, kind FROM jobs WHERE id = ?', job)
  const general = reader?.kind !== 'subagent' && reader?.kind !== 'observation'
  const newest = store.all<Letter>(
    `SELECT * ${UNREAD} AND seq > ? AND (about = ? OR (? AND NOT EXISTS (SELECT 1 FROM jobs WHERE id = about AND role = recipient)))
     ORDER BY seq DESC LIMIT ?`,
    reader?.role,
    after,
    job,
    general,
    NOTES_PER_RUN,
  )
  let room = NOTE_CHARACTERS_PER_RUN
  return newest.filter((note, index) => (room -= textOf(note).length) >= 0 || index === 0).toReversed()
}

export function countUnreadNotes({ store }: Office, role: string): number {
  return store.number(`SELECT count(*) ${UNREAD}`, role)
}
