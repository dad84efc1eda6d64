import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { writeSeededWeights, type smallSize } from '../main/forecast/timesfm/seeded-weights.ts'

/** A folder of seeded weights that lasts as long as this process. */
export async function scratchWeights(size: typeof smallSize): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-weights-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  await writeSeededWeights(folder, size)
  return folder
}
