// The forecasting targets. The floors are seasonal naive and Google's own package, and a part whose data, weights or
// Python is missing says so. FORECAST_DEVICE names the device (default cpu). M4_FOLDER holds the M4 competition's
// Hourly-train.csv and Hourly-test.csv (default ../shared/data/m4).
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Forecaster } from '../main/forecast/forecaster.ts'
import { mean } from '../main/forecast/mean.ts'
import { hasTimesfm, timesfmFolder } from '../main/forecast/timesfm/weights.ts'
import type { Suite } from './figures.ts'
import { device, hasGoogle, needsGoogle, startGoogle } from './forecast-google.ts'

const HORIZON = 48
const M4 = process.env.M4_FOLDER ?? join(import.meta.dirname, '../../shared/data/m4')

const file = (part: string) => readFileSync(join(M4, `Hourly-${part}.csv`), 'utf8')

/** Each line is a name and then the figures, in quotes. */
function seriesIn(part: string): number[][] {
  const [, ...lines] = file(part).trim().split('\n')
  return lines.map((line) => [...line.matchAll(/"([\d.]+)"/g)].map(([, figure]) => Number(figure)))
}

const accuracy: Suite = async (report) => {
  if (!existsSync(M4)) return console.log(`  Skipped: M4 Hourly is not in ${M4}.`)
  const [train, test] = [seriesIn('train'), seriesIn('test')]
  // The competition's measure: the error, over that of repeating the previous day within the training data.
  const scales = train.map((past) => mean(past.slice(24).map((value, i) => Math.abs(value - past[i]!))))
  const mase = (paths: number[][]) =>
    mean(paths.map((path, s) => mean(path.map((value, i) => Math.abs(value - test[s]![i]!))) / scales[s]!))
  const naive = mase(train.map((past) => Array.from({ length: HORIZON }, (_, i) => past.at((i % 24) - 24)!)))

  // The whole product, from the competition's own file, which has no dates to hint at a season.
  const measure = async (model: 'statistical' | 'timesfm', most: number) => {
    const forecaster = new Forecaster({ device })
    const request = { data: file('train'), horizon: HORIZON, model }
    const { series } = await forecaster.forecast(request).finally(() => forecaster.close())
    const error = mase(series.map(({ points }) => points.map(({ value }) => value)))
    const target = { text: `at most ${most}`, met: error <= most }
    report({ name: `M4 Hourly, ${model}`, unit: 'MASE', ours: error, floor: naive, target })

    const inside = series.flatMap(({ points }, s) =>
      points.map(({ low, high }, i) => (low <= test[s]![i]! && test[s]![i]! <= high ? 100 : 0)),
    )
    const ours = mean(inside)
    const band = model === 'timesfm' ? { text: '75 to 85%', met: ours >= 75 && ours <= 85 } : undefined
    report({ name: `M4 Hourly, ${model}: figures inside the band`, unit: '%', ours, target: band })
    return error
  }

  await measure('statistical', 1.15)
  if (!hasTimesfm()) return console.log('  Skipped TimesFM. Run "countersign timesfm install".')
  const ours = await measure('timesfm', 0.75)

  if (!hasGoogle()) return console.log(`  Skipped Google's package. ${needsGoogle}`)
  using google = startGoogle(timesfmFolder(), 'eager', device !== 'cpu')
  const { predictions } = await google.forecast(train, HORIZON)
  const floor = mase(predictions.map(({ value }) => value.map((figure) => Math.max(0, figure))))
  const target = { text: 'within 1%', met: ours <= 1.01 * floor }
  report({ name: "M4 Hourly, timesfm beside Google's package", unit: 'MASE', ours, floor, target })
}

export default accuracy
