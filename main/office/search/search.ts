import { approvalTitle, type Approval } from '../approvals/approvals.ts'
import { jobTitle, type Job } from '../jobs/jobs.ts'
import type { Letter } from '../letters/letter.ts'
import { letterView } from '../letters/views.ts'
import type { LogLine } from '../log/log.ts'
import type { Office } from '../office.ts'
import { titleOf } from '../roles/roles.ts'
import { headline, shorten } from '../wording.ts'
import { sourceNames, sources, type Source } from './indexes.ts'

export interface Hit {
  source: Source
  seq: number
  /** Of the approval, job or letter. For a line of the log, its job, if it has one. */
  id: string | null
  title: string
  /** Who, and how it stands. */
  about: string
  role?: string
  at: string
  /** The words around the first one that was looked for. */
  excerpt: string
}

type Description = Omit<Hit, 'source' | 'seq' | 'excerpt'>

const describers: Record<Source, (office: Office, row: never) => Description> = {
  approvals: (office, row: Approval) => ({
    id: row.id,
    title: approvalTitle(office, row),
    about: `${titleOf(office, row.role)}, ${row.state.replace('-', ' ')}`,
    at: row.endedAt ?? row.proposedAt,
  }),
  jobs: (office, row: Job) => ({
    id: row.id,
    title: jobTitle(row),
    about: `${titleOf(office, row.role)}, ${row.state}`,
    role: row.role,
    at: row.startedAt,
  }),
  letters(office, row: Letter) {
    const { id, title, kind, senderTitle, at } = letterView(office, row)
    return { id, title, about: `${senderTitle}, ${kind}`, at }
  },
  log: (office, row: LogLine) => ({
    id: row.job,
    title: headline(row.text),
    about: titleOf(office, row.actor),
    at: row.at,
  }),
}

const folded = (text: string): string => text.normalize('NFD').replaceAll(/\p{M}/gu, '').toLowerCase()

function excerptOf(text: string, word: string): string {
  const words = text.split(/\s+/)
  const found = words.findIndex((one) => folded(one).includes(word))
  const from = Math.max(0, found - 5)
  return shorten((from > 0 ? '…' : '') + words.slice(from, from + 30).join(' '), 160)
}

/** The newest `limit` of each source that hold every word. The last word may be only begun. Signs mean nothing. */
export function search(office: Office, text: string, limit: number): Hit[] {
  const words = text.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)
  if (!words) return []
  const whole = words.map((word) => `"${word}"`).join(' ')
  return sourceNames.flatMap((source) => {
    const newest = (match: string): { seq: number; found: string }[] =>
      office.store.all(
        `SELECT *, ${sources[source].text} AS found FROM ${source}
         WHERE seq IN (SELECT rowid FROM ${source}Words(?) ORDER BY rowid DESC LIMIT ?) ORDER BY seq DESC`,
        match,
        limit,
      )
    // Looking for a beginning reads every place where it occurs, so it is done only where the whole word falls short.
    const exact = newest(whole)
    const rows = exact.length === limit || words.at(-1)!.length === 1 ? exact : newest(`${whole}*`)
    return rows.map((row) => ({
      source,
      seq: row.seq,
      ...describers[source](office, row as never),
      excerpt: excerptOf(row.found, folded(words[0])),
    }))
  })
}
