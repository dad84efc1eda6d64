// The forecasting targets: node bench/forecast.ts [accuracy] [speed] [--device cuda]
// Accuracy needs the M4 competition's Hourly-train.csv and Hourly-test.csv in M4_FOLDER (default ../shared/data/m4).
import { existsSync, readFileSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { Forecaster } from '../main/forecast/forecaster.ts'
import { mean } from '../main/forecast/mean.ts'
import type { Device, Point } from '../main/forecast/request.ts'
import { decode } from '../main/forecast/timesfm/decode.ts'
import { openNetwork } from '../main/forecast/timesfm/network.ts'
import { seededSeries } from '../main/forecast/timesfm/proof-cases.ts'
import { fullSize } from '../main/forecast/timesfm/seeded-weights.ts'
import { hasTimesfm, timesfmFolder } from '../main/forecast/timesfm/weights.ts'
import { hasGoogle, needsGoogle, startGoogle } from './forecast-google.ts'
import { scratchWeights } from './forecast-weights.ts'

const HORIZON = 48
const M4 = process.env.M4_FOLDER ?? join(import.meta.dirname, '../../shared/data/m4')

function report(what: string, figure: string, target: string, met: boolean) {
  console.log(`${met ? 'met   ' : 'MISSED'} ${what}: ${figure} (target: ${target})`)
  if (!met) process.exitCode = 1
}

const skip = (what: string, why: string) => console.log(`skip   ${what}: ${why}`)

async function accuracy(device: Device) {
  if (!existsSync(M4)) return skip('M4 Hourly', `its files are not in ${M4}.`)
  const file = (part: string) => readFileSync(join(M4, `Hourly-${part}.csv`), 'utf8')
  const rows = (part: string) =>
    file(part)
      .trim()
      .split('\n')
      .slice(1)
      .map(
        (line) =>
          JSON.parse(`[${line.trim().replace(/,+$/, '')}]`)
            .slice(1)
            .filter(Boolean)
            .map(Number) as number[],
      )
  const [train, test] = [rows('train'), rows('test')]
  // The competition's measure: the error, over that of repeating the previous day within the training data.
  const scales = train.map((past) => mean(past.slice(24).map((value, i) => Math.abs(value - past[i]!))))
  const mase = (paths: number[][]) =>
    mean(paths.map((path, s) => mean(path.map((value, i) => Math.abs(value - test[s]![i]!))) / scales[s]!))
  const inBand = ({ low, high }: Point, actual: number) => Number(low <= actual && actual <= high)

  // The whole product, from the competition's own file, which has no dates to hint at a season.
  const run = async (model: 'statistical' | 'timesfm') => {
    const forecaster = new Forecaster({ device })
    const { series } = await forecaster
      .forecast({ data: file('train'), horizon: HORIZON, model })
      .finally(() => forecaster.close())
    const coverage =
      100 * mean(series.flatMap(({ points }, s) => points.map((point, i) => inBand(point, test[s]![i]!))))
    return { error: mase(series.map(({ points }) => points.map(({ value }) => value))), coverage }
  }

  const naive = mase(train.map((past) => Array.from({ length: HORIZON }, (_, i) => past.at((i % 24) - 24)!)))
  console.log(`M4 Hourly, ${train.length} series. Seasonal naive has a MASE of ${naive.toFixed(3)}.`)
  const statistical = await run('statistical')
  const covers = `, and its band covers ${statistical.coverage.toFixed(1)}%`
  report('MASE of statistical', statistical.error.toFixed(3) + covers, 'at most 1.15', statistical.error <= 1.15)

  if (!hasTimesfm()) return skip('TimesFM', 'run "countersign timesfm install".')
  const { error, coverage } = await run('timesfm')
  report(`MASE of TimesFM on ${device}`, error.toFixed(4), 'at most 0.75', error <= 0.75)
  report('Its band covers', `${coverage.toFixed(1)}%`, '75 to 85%', coverage >= 75 && coverage <= 85)

  if (!hasGoogle()) return skip("The error of Google's package", needsGoogle)
  using google = startGoogle(timesfmFolder(), 'eager', device !== 'cpu')
  const { predictions } = await google.forecast(train, HORIZON)
  const theirs = mase(predictions.map(({ value }) => value.map((figure) => Math.max(0, figure))))
  const figure = `${(100 * (error / theirs - 1)).toFixed(2)}% from ${theirs.toFixed(4)}`
  report("Its MASE beside Google's", figure, 'within 1%', error <= 1.01 * theirs)
}

async function speed(device: Device) {
  if (!hasGoogle()) return skip("Speed beside Google's package", needsGoogle)
  const folder = hasTimesfm() ? timesfmFolder() : await scratchWeights(fullSize)
  const weights = hasTimesfm() ? "Google's" : 'seeded'
  console.log(`Speed on ${device}, with ${weights} weights and ${availableParallelism()} cores of ${cpus()[0]!.model}.`)
  const network = await openNetwork(folder, device)
  using eager = startGoogle(folder, 'eager', device !== 'cpu')
  using compiled = startGoogle(folder, 'compiled', device !== 'cpu')

  for (const count of [1, 64]) {
    const series = Array.from({ length: count }, (_, i) => seededSeries(512, i + 1))
    const ours = async () => {
      const start = performance.now()
      await decode(
        network,
        series.map((past) => ({ past, horizon: HORIZON })),
      )
      return { ms: performance.now() - start }
    }
    const runners = [ours, () => eager.forecast(series, HORIZON), () => compiled.forecast(series, HORIZON)]
    const times = runners.map((): number[] => [])
    // In turns, so that whatever else the machine is doing falls on all three. The first of each turn warms up.
    const timed = count > 1 && device === 'cpu' ? 1 : 5
    for (let turn = 0; turn < 5; turn++) {
      for (const [i, run] of runners.entries()) {
        if (turn === 0 || timed > 1) await run()
        for (let repeat = 0; repeat < timed; repeat++) times[i]!.push((await run()).ms)
      }
    }
    const [our, ...their] = times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]!) as [number, number, number]
    const ratio = Math.min(...their) / our
    const medians = `${our.toFixed(1)} ms; Google ${their[0].toFixed(1)} ms, or ${their[1].toFixed(1)} ms compiled`
    report(`${count} series of 512 points`, `${ratio.toFixed(2)} times as fast (${medians})`, '2 times', ratio >= 2)
  }
  await network.close()
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { device: { type: 'string', default: 'cpu' } },
})
for (const part of [accuracy, speed]) {
  if (positionals.length === 0 || positionals.includes(part.name)) await part(values.device as Device)
}
