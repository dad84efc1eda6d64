// Tries a model on the series' own past, beside the simplest guess there is.
import { mean } from './mean.ts'
import type { Backtest, Point } from './request.ts'
import { SHORTEST } from './series/series.ts'

/** A stretch to hold back: the model sees what lies before `cut`, and forecasts `horizon` steps from there. */
export type Window = { cut: number; horizon: number }

/** The last three horizons, or the last 12 steps if that is more, but never more than a third of the series. */
export function backtestWindows(length: number, wanted: number): Window[] {
  const spare = Math.min(Math.floor(length / 3), length - SHORTEST)
  const horizon = Math.min(wanted, spare)
  if (horizon < 1) return []
  const count = Math.min(Math.max(3, Math.ceil(12 / horizon)), Math.floor(spare / horizon))
  return Array.from({ length: count }, (_, i) => ({ cut: length - (count - i) * horizon, horizon }))
}

/** `actual` is NaN where the series has a gap. A filled gap is no evidence, and is not scored. */
export type Trial = { past: number[]; points: Point[]; actual: number[] }

export function score(trials: Trial[], season: number): Backtest | null {
  const naiveSeason = trials.every(({ past }) => past.length >= season) ? season : 1
  const scored = trials
    .flatMap(({ past, points, actual }) =>
      points.map((point, step) => ({
        point: { ...point, actual: actual[step]! },
        naive: past.at((step % naiveSeason) - naiveSeason)!,
      })),
    )
    .filter(({ point }) => !Number.isNaN(point.actual))
  if (scored.length === 0) return null
  const points = scored.map(({ point }) => point)
  const error = mean(points.map(({ value, actual }) => Math.abs(value - actual)))
  const naiveError = mean(scored.map(({ point, naive }) => Math.abs(naive - point.actual)))
  const coverage = mean(points.map(({ low, high, actual }) => Number(low <= actual && actual <= high)))
  return { points, error, naiveError, naiveSeason, beatsNaive: error < 0.995 * naiveError, coverage }
}

export function assess(backtest: Backtest | null): string {
  if (!backtest) return 'Not tested: the series is too short to hold any of it back. Treat this as a rough guess.'
  const { points, error, naiveError, naiveSeason, beatsNaive, coverage } = backtest
  const amount = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 })
  const guess = `the simple guess (${naiveSeason > 1 ? `the same as ${naiveSeason} steps before` : 'no change'})`
  const verdict = beatsNaive
    ? `Beats ${guess} by ${Math.round(100 * (1 - error / naiveError))}%`
    : `Does not beat ${guess}, so trust it no more than that`
  return (
    `${verdict}. On ${points.length} past ${points.length === 1 ? 'figure' : 'figures'} that it had not seen, it missed by ${amount(error)} on average, ` +
    `against ${amount(naiveError)}, and ${Math.round(coverage * points.length)} fell inside the band.`
  )
}
