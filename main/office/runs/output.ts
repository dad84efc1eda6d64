import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { setTimeout } from 'node:timers/promises'
import type { Office } from '../office.ts'
import { KEPT_CHARACTERS, outputFile } from './attempt.ts'

/** Of a run that prints faster, a watcher gets only the latest. More would pile up in the office and freeze the window. */
const CHARACTERS_PER_MS = 500

/** What a job's runs have printed, and then what they print, until the signal aborts. */
export async function* followOutput(
  office: Office,
  job: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<string> {
  const current = office.runs.outputOf(job) ?? ''
  const past = office.store.all<{ id: string }>(
    'SELECT id FROM runs WHERE job = ? AND endedAt IS NOT NULL ORDER BY seq DESC LIMIT 10',
    job,
  )
  let unsent = ''
  const gather = (text: string): void => {
    unsent += text
    if (unsent.length > 2 * KEPT_CHARACTERS) unsent = unsent.slice(-KEPT_CHARACTERS)
  }
  office.runs.output.on(job, gather)
  try {
    // A run that printed nothing has no file.
    const kept = await Promise.all(
      past.toReversed().map(({ id }) => readFile(outputFile(office, id), 'utf8').catch(() => '')),
    )
    yield kept.join('') + office.secrets.redact(current)
    for (;;) {
      if (!unsent) await once(office.runs.output, job, { signal })
      const text = unsent
      unsent = ''
      yield office.secrets.redact(text)
      await setTimeout(text.length / CHARACTERS_PER_MS, undefined, { signal })
    }
  } finally {
    office.runs.output.off(job, gather)
  }
}
