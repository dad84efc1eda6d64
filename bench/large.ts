// An office after a very busy year, written straight into the store.
import { log } from '../main/office/log/log.ts'
import type { Office } from '../main/office/office.ts'

export const ROLES = 200
const JOBS = 50_000
const LINES = 1_000_000
const YEAR_MS = 365 * 86_400_000

const verbs = ['Send', 'Check', 'Update', 'Draft', 'Compare', 'Chase', 'Publish']
const things = ['quote', 'invoice', 'delivery page', 'newsletter', 'price list', 'order', 'reply', 'catalogue', 'offer']
const goalOf = (n: number): string => `${verbs[n % 7]} the ${things[n % 9]} for customer${n % 4999}, number ${n}`

/** Each job has a brief, a report and a verified claim. */
export function fillWithHistory(office: Office): void {
  const { store } = office
  store.transaction(() => {
    for (let n = 0; n < JOBS; n++) {
      const [job, role, letter] = [`job_${n}`, `role-${n % ROLES}`, `letter_report${n}`]
      const at = new Date(Date.now() - (YEAR_MS * (JOBS - n)) / JOBS).toISOString()
      const request = { goal: `${goalOf(n)}\n\nKeep to our usual tone, and say what you could not find out.` }
      const report = { summary: `It is done, and I have looked it over: ${goalOf(n)}.`, claims: [] }
      const done = { state: 'done', runs: 1, startedAt: at, endedAt: at, report: { ...report, letter } }
      store.insert('chains', { id: job, jobs: 1, runs: 1 })
      store.insert('jobs', {
        id: job,
        kind: 'work',
        chain: job,
        sender: 'owner',
        role,
        descent: [role],
        request,
        ...done,
      })
      for (const one of [
        { id: `letter_brief${n}`, kind: 'brief', sender: 'owner', recipient: role, body: request },
        { id: letter, kind: 'report', sender: role, recipient: 'owner', body: report },
      ])
        store.insert('letters', { ...one, job, state: 'done', at })
      const evidence = { statement: null, summary: 'The file is there.', sources: [] }
      const claim = { source: 'report', verdict: 'verified', evidence, checkedAt: at }
      store.insert('claims', { id: `claim_${n}`, job, role, report: letter, ...claim })
      for (let line = 0; line < LINES / JOBS; line++)
        log(office, { actor: role, kind: 'tool', job, text: `Step ${line}: ${goalOf(n)}` })
    }
  })
}
