// What surrounds the network: patches, normalisation, the two flips, further steps, and the band.
import type { Prediction, Question } from '../model.ts'
import { PATCH } from './graph.ts'

/** Steps that one pass forecasts. */
const STRIDE = 128
/** Steps that the quantile head covers. */
const SPREAD = 1024
/** Each step has a mean and then nine deciles. */
const COLUMNS = 10
const MEDIAN = 5
/** The most recent points that the model is shown. Time grows with it. */
export const CONTEXT = 4096

export type Network = {
  /** How many patches one pass should take at most. */
  patchesAtOnce: number
  run(patches: Float32Array, series: number): Promise<{ next: Float32Array; spread: Float32Array }>
}

/** A series or its mirror image, on its way through the model. `values` grows by the medians of each pass. */
type Path = { values: number[]; horizon: number; start: number; spread?: Float32Array; spreadScale?: number }

export async function decode(network: Network, questions: Omit<Question, 'seasons'>[]): Promise<Prediction[]> {
  // The forecast of a mirrored series should be the mirrored forecast. Averaging the two makes it so.
  const pairs = questions.map(({ past, horizon }) => {
    const values = past.slice(-CONTEXT)
    return [values, values.map((value) => -value)].map((values): Path => ({ values, horizon, start: values.length }))
  })
  for (let open = pairs.flat(); open.length > 0;) {
    for (const [patches, paths] of Map.groupBy(open, ({ values }) => Math.ceil(values.length / PATCH))) {
      const size = Math.max(1, Math.floor(network.patchesAtOnce / patches))
      for (let i = 0; i < paths.length; i += size) await advance(network, paths.slice(i, i + size), patches)
    }
    open = open.filter(({ values, start, horizon }) => values.length < start + horizon)
  }
  return pairs.map(([upright, mirrored]) => combine(upright!, mirrored!))
}

async function advance(network: Network, paths: Path[], patches: number) {
  const input = new Float32Array(paths.length * patches * 2 * PATCH)
  const scales = paths.map(({ values }, i) => normalise(values, input.subarray(i * patches * 2 * PATCH)))
  const { next, spread } = await network.run(input, paths.length)
  paths.forEach((path, i) => {
    const { mean, deviation } = scales[i]!
    path.spread ??= spread.slice(i * SPREAD * COLUMNS, (i * SPREAD + path.horizon) * COLUMNS)
    path.spreadScale ??= deviation
    for (let step = 0; step < STRIDE; step++) {
      path.values.push(next[(i * STRIDE + step) * COLUMNS + MEDIAN]! * deviation + mean)
    }
  })
}

/** Writes each patch, scaled by the mean and deviation of everything up to its end. Returns those of the whole. */
function normalise(values: number[], into: Float32Array) {
  let [count, mean, squares, deviation] = [0, 0, 0, 0]
  for (let end = values.length % PATCH || PATCH, at = 0; end <= values.length; end += PATCH, at += 2 * PATCH) {
    const first = count
    while (count < end) {
      const value = values[count++]!
      const offset = value - mean
      mean += offset / count
      squares += offset * (value - mean)
    }
    deviation = Math.sqrt(squares / count)
    const padding = PATCH - (end - first)
    into.fill(1, at + PATCH, at + PATCH + padding)
    // What is left of a flat stretch is rounding, which must not be blown up.
    if (deviation <= 1e-12 * Math.abs(mean)) continue
    for (let i = first; i < end; i++) into[at + padding + i - first] = (values[i]! - mean) / deviation
  }
  return { mean, deviation }
}

function combine(upright: Path, mirrored: Path): Prediction {
  const { start, horizon } = upright
  const prediction: Prediction = { value: [], low: [], high: [] }
  const fromMedian = ({ spread, spreadScale }: Path, step: number, decile: number) =>
    (spread![step * COLUMNS + decile]! - spread![step * COLUMNS + MEDIAN]!) * spreadScale!
  for (let step = 0; step < horizon; step++) {
    const value = (upright.values[start + step]! - mirrored.values[start + step]!) / 2
    const offset = (decile: number) =>
      (fromMedian(upright, step, decile) - fromMedian(mirrored, step, COLUMNS - decile)) / 2
    // Deciles can cross, so each edge of the band is the outermost of those on its side.
    prediction.value.push(value)
    prediction.low.push(value + Math.min(0, offset(4), offset(3), offset(2), offset(1)))
    prediction.high.push(value + Math.max(0, offset(6), offset(7), offset(8), offset(9)))
  }
  return prediction
}
