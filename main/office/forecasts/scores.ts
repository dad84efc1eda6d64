// Holds a forecast against the figures that came after it.
import type { Series } from './engine.ts'

type Figure = Series['history'][number]

export interface Score {
  /** How many of its steps have a real figure so far. */
  figures: number
  steps: number
  /** The mean absolute error. */
  error: number
  insideBand: number
}

/** A day and its midnight are one time. */
export function positionOf(at: Figure['at']): number {
  return typeof at === 'number' ? at : Date.parse(at)
}

export function byPosition(history: Figure[]): Map<number, number> {
  return new Map(history.map(({ at, value }) => [positionOf(at), value]))
}

/**
 * Whether later figures continue the series that ended in `tail`. A name is not enough: every export calls its column
 * "value". So where the two overlap they must mostly agree, which leaves room for a last figure that was corrected.
 */
export function continues(tail: Figure[], later: Map<number, number>, sameFile: boolean): boolean {
  const shared = tail.filter(({ at }) => later.has(positionOf(at)))
  if (shared.length === 0) return sameFile && tail.every(({ at }) => typeof at === 'string')
  const agreeing = shared.filter(({ at, value }) => later.get(positionOf(at)) === value)
  // A run of zeros is found in many series.
  const telling = new Set(agreeing.map(({ value }) => value)).size >= 3
  return agreeing.length >= shared.length / 2 && (sameFile || telling)
}

export function scoreOf(points: Series['points'], actuals: (number | null)[]): Score | null {
  const known = points.flatMap((point, step) => {
    const actual = actuals[step] ?? null
    return actual === null ? [] : { ...point, actual }
  })
  if (known.length === 0) return null
  return {
    figures: known.length,
    steps: points.length,
    error: known.reduce((sum, { value, actual }) => sum + Math.abs(value - actual), 0) / known.length,
    insideBand: known.filter(({ low, high, actual }) => low <= actual && actual <= high).length,
  }
}
