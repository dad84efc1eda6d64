import { on } from 'node:events'
import { readFile } from 'node:fs/promises'
import type { Office } from '../office.ts'
import { outputFile } from './attempt.ts'

/** What a job's runs have printed, and then what they print, until the signal aborts. */
export async function* followOutput(
  office: Office,
  job: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<string> {
  const current = office.runs.outputOf(job) ?? ''
  const live = on(office.runs.output, job, { signal }) as AsyncIterable<[string]>
  const past = office.store.all<{ id: string }>(
    'SELECT id FROM runs WHERE job = ? AND endedAt IS NOT NULL ORDER BY seq DESC LIMIT 10',
    job,
  )
  // A run that printed nothing has no file.
  const kept = await Promise.all(
    past.toReversed().map(({ id }) => readFile(outputFile(office, id), 'utf8').catch(() => '')),
  )
  yield kept.join('') + office.secrets.redact(current)
  for await (const [text] of live) yield office.secrets.redact(text)
}
