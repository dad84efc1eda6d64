// The series on which the graph is held against Google's code, and the measure of the distance between the two.
import type { Prediction, Question } from '../model.ts'
import { seededRandom } from './seeded-weights.ts'

export type Case = Omit<Question, 'seasons'>

export function seededSeries(length: number, seed: number): number[] {
  const random = seededRandom(seed * 7919)
  let level = 50
  return Array.from({ length }, (_, i) => (level += random()) + 12 * Math.sin(i / (2 + (seed % 5))) + 3 * random())
}

export const proofCases: Record<string, Case> = {
  'less than a patch': { past: seededSeries(9, 1), horizon: 6 },
  'exactly a patch': { past: seededSeries(32, 2), horizon: 6 },
  'one point more': { past: seededSeries(33, 3), horizon: 6 },
  'many patches': { past: seededSeries(1000, 4), horizon: 24 },
  'large and negative': { past: seededSeries(200, 5).map((value) => -1e7 * value), horizon: 6 },
  'flat at first': { past: [...Array<number>(64).fill(0), ...seededSeries(64, 6)], horizon: 6 },
  'three passes': { past: seededSeries(150, 7), horizon: 260 },
}

/** The largest difference in the forecast or its band, as a share of the series' range. */
export function distance({ past }: Case, ours: Prediction, theirs: Prediction): number {
  const parts = ['value', 'low', 'high'] as const
  const differences = parts.flatMap((part) => theirs[part].map((figure, i) => Math.abs(figure - ours[part][i]!)))
  return Math.max(...differences) / (Math.max(...past) - Math.min(...past))
}
