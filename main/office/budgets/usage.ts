import type { Office } from '../office.ts'
import { now } from '../store/store.ts'
import type { Run } from '../runs/run.ts'
import { getJob } from '../jobs/jobs.ts'

export interface Tokens {
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
}

export function recordUsage(office: Office, run: Run, model: string, tokens: Tokens): void {
  const { chain } = getJob(office, run.job)
  office.store.insert('usage', { run: run.id, job: run.job, chain, role: run.role, model, ...tokens, at: now() })
}

export function tokensOfJob({ store }: Office, job: string): Tokens {
  const sums = store.get<Tokens>(
    `SELECT total(input) AS input, total(output) AS output, total(cacheRead) AS cacheRead, total(cacheWrite) AS cacheWrite
     FROM usage WHERE job = ?`,
    job,
  )
  return sums ?? { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
}
