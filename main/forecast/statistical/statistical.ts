// The model that needs no download: MSTL and exponential smoothing, from augurs.
import { readFileSync } from 'node:fs'
import * as ets from '@bsull/augurs/ets'
import * as mstl from '@bsull/augurs/mstl'
import { mean } from '../mean.ts'
import type { Model, Prediction, Question } from '../model.ts'

const LEVEL = 0.8
/** The normal distribution's 90th percentile. */
const EDGE = 1.2816
/** MSTL follows a lone outlier too eagerly. A share of the plain seasonal guess steadies it. */
const PLAIN_SHARE = 1 / 3

export function openStatistical(): Model {
  for (const [name, library] of Object.entries({ ets, mstl })) {
    library.initSync({ module: readFileSync(new URL(`${name}_bg.wasm`, import.meta.resolve(`@bsull/augurs/${name}`))) })
  }
  return { model: 'statistical', device: 'cpu', passedOver: [], predict: async (questions) => questions.map(predict) }
}

function predict({ past, horizon, seasons }: Question): Prediction {
  const usable = seasons.filter((length) => 2 * length <= past.length)
  const recent = past.slice(-Math.max(1500, 5 * (usable.at(-1) ?? 0)))
  // The library's optimiser has absolute tolerances, so it gets figures near 1.
  const unit = mean(recent.map(Math.abs)) || 1
  const scaled = recent.map((value) => value / unit)

  using model = usable.length > 0 ? mstl.MSTL.ets(usable) : new ets.AutoETS(1, 'ZZN')
  model.fit(scaled)
  const { point, intervals } = model.predict(horizon, LEVEL)
  const fitted = { value: point, low: intervals!.lower, high: intervals!.upper }
  const plain = usable[0] ? lastCycleWithDrift(scaled, usable[0], horizon) : fitted
  const blend = (part: keyof Prediction) =>
    fitted[part].map((value, step) => unit * (value + PLAIN_SHARE * (plain[part][step]! - value)))
  return { value: blend('value'), low: blend('low'), high: blend('high') }
}

function lastCycleWithDrift(past: number[], season: number, horizon: number): Prediction {
  const changes = past
    .slice(season)
    .map((value, i) => value - past[i]!)
    .slice(-14 * season)
  const drift = changes.toSorted((a, b) => a - b)[changes.length >> 1]!
  const deviation = Math.sqrt(mean(changes.map((change) => (change - drift) ** 2)))
  const path = (side: number) =>
    Array.from({ length: horizon }, (_, step) => {
      const cycles = 1 + Math.floor(step / season)
      return past.at((step % season) - season)! + cycles * drift + side * EDGE * deviation * Math.sqrt(cycles)
    })
  return { value: path(0), low: path(-1), high: path(1) }
}
