// The action catalogue. An entry is a suggestion: it starts nothing until the owner has made a brief of it.
import type { JobState } from '../jobs/jobs.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { titleOf } from '../roles/roles.ts'
import { newId, now } from '../store/store.ts'
import type { Actor } from '../tools/tool.ts'
import { getForecast } from './forecasts.ts'
import type { Score } from './scores.ts'

const MOST_OPEN_PER_ROLE = 20

export interface Suggested {
  forecast: string
  action: string
  why: string
  effect?: string | undefined
  cost?: string | undefined
  /** Who would do it. */
  role?: string | undefined
  until: string
}

interface Row extends Suggested {
  id: string
  maker: string
  dismissed: number
  at: string
  /** The job of the owner's brief, if there is one. */
  job: string | null
  jobState: JobState | null
}

export interface Suggestion extends Row {
  standing: 'open' | 'briefed' | 'dismissed' | 'expired'
  makerTitle: string
  roleTitle: string | undefined
  series: string
  /** Null where the forecast could not be tested. */
  beatsNaive: boolean | null
  assessment: string
  score: Score | null
}

/** A brief that is made of a suggestion has the suggestion's id as its key, so it cannot be given twice. */
const ROWS = `SELECT suggestions.*, jobs.id AS job, jobs.state AS jobState FROM suggestions
  LEFT JOIN letters ON letters.identity = 'brief:' || suggestions.id LEFT JOIN jobs ON jobs.id = letters.job`

function standingOf({ job, dismissed, until }: Row): Suggestion['standing'] {
  return job ? 'briefed' : dismissed ? 'dismissed' : until <= now() ? 'expired' : 'open'
}

/** Those that hold, and the latest that no longer do. */
export function listSuggestions(office: Office): Suggestion[] {
  const rows = [
    ...office.store.all<Row>(`${ROWS} WHERE until > ? ORDER BY until`, now()),
    ...office.store.all<Row>(`${ROWS} WHERE until <= ? ORDER BY until DESC LIMIT 30`, now()),
  ]
  return rows.map((row) => {
    const { name, series, score } = getForecast(office, row.forecast)
    return {
      ...row,
      standing: standingOf(row),
      makerTitle: titleOf(office, row.maker),
      roleTitle: row.role ? titleOf(office, row.role) : undefined,
      series: name,
      beatsNaive: series.backtest?.beatsNaive ?? null,
      assessment: series.assessment,
      score,
    }
  })
}

export function countOpenSuggestions({ store }: Office): number {
  return store.number(`SELECT count(*) FROM (${ROWS} WHERE until > ? AND dismissed = 0 AND jobs.id IS NULL)`, now())
}

export function holdingSuggestions({ store }: Office, maker: string): (Row & Pick<Suggestion, 'standing'>)[] {
  return store
    .all<Row>(`${ROWS} WHERE maker = ? AND until > ?`, maker, now())
    .map((row) => ({ ...row, standing: standingOf(row) }))
}

/** A role that looks every hour says the same thing every hour. That renews its entry, and never undoes the owner's decision. */
export function suggest({ office, role, job }: Actor, given: Suggested): { suggestion: string; standing: string } {
  const suggested = office.secrets.redact({ effect: undefined, cost: undefined, role: undefined, ...given })
  const { line, latest } = getForecast(office, suggested.forecast)
  if (!latest) throw new Refusal('There is a newer forecast of that series. Rest the suggestion on that one.')
  const holding = holdingSuggestions(office, role.id)
  const twin = holding.find(
    ({ action, forecast }) =>
      action.toLowerCase() === suggested.action.toLowerCase() && getForecast(office, forecast).line === line,
  )
  if (twin) {
    if (twin.standing === 'open') office.store.update('suggestions', twin.id, { ...suggested, at: now() })
    return { suggestion: twin.id, standing: twin.standing }
  }
  if (holding.filter(({ standing }) => standing === 'open').length >= MOST_OPEN_PER_ROLE)
    throw new Refusal(
      `${MOST_OPEN_PER_ROLE} of your suggestions wait for the owner, which is the limit. Add no more for now.`,
    )
  const id = newId('suggestion')
  office.store.transaction(() => {
    office.store.insert('suggestions', { ...suggested, id, maker: role.id, at: now() })
    log(office, { actor: role.id, kind: 'suggestion', text: `Suggested: ${suggested.action}`, job: job.id })
  })
  return { suggestion: id, standing: 'open' }
}

export function dismissSuggestion(office: Office, id: string): void {
  const row = office.store.get<Row>('SELECT * FROM suggestions WHERE id = ?', id)
  if (!row) throw new Refusal(`There is no suggestion ${id}. "countersign catalogue list" shows them.`)
  office.store.transaction(() => {
    office.store.update('suggestions', id, { dismissed: 1 })
    log(office, { actor: 'owner', kind: 'dismissed', text: `Dismissed the suggestion: ${row.action}` })
  })
}
