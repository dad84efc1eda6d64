// TimesFM's time for series of 512 points, with the model loaded. The floor is Google's package on the same device and
// weights, with or without torch.compile, whichever is faster. Without the real weights, seeded ones stand in.
import { availableParallelism } from 'node:os'
import { decode } from '../main/forecast/timesfm/decode.ts'
import { openNetwork } from '../main/forecast/timesfm/network.ts'
import { seededSeries } from '../main/forecast/timesfm/proof-cases.ts'
import { fullSize } from '../main/forecast/timesfm/seeded-weights.ts'
import { hasTimesfm, timesfmFolder } from '../main/forecast/timesfm/weights.ts'
import { median, timed, type Suite } from './figures.ts'
import { device, hasGoogle, needsGoogle, startGoogle } from './forecast-google.ts'
import { scratchWeights } from './forecast-weights.ts'

const HORIZON = 48
const TURNS = 5

const speed: Suite = async (report) => {
  if (!hasGoogle()) return console.log(`  Skipped. ${needsGoogle}`)
  const folder = hasTimesfm() ? timesfmFolder() : await scratchWeights(fullSize)
  console.log(
    `  On ${device}, with ${hasTimesfm() ? "Google's" : 'seeded'} weights and ${availableParallelism()} cores.`,
  )
  const network = await openNetwork(folder, device)
  using eager = startGoogle(folder, 'eager', device !== 'cpu')
  using compiled = startGoogle(folder, 'compiled', device !== 'cpu')

  for (const count of [1, 64]) {
    const series = Array.from({ length: count }, (_, i) => seededSeries(512, i + 1))
    const questions = series.map((past) => ({ past, horizon: HORIZON }))
    const runners = [
      () => timed(() => decode(network, questions)),
      ...[eager, compiled].map((google) => async () => (await google.forecast(series, HORIZON)).ms),
    ]
    const times = runners.map((): number[] => [])
    // In turns, so that whatever else the machine is doing falls on all three. Short runs warm up at every turn.
    const repeats = count > 1 && device === 'cpu' ? 1 : 5
    for (let turn = 0; turn < TURNS; turn++) {
      for (const [i, run] of runners.entries()) {
        if (turn === 0 || repeats > 1) await run()
        for (let repeat = 0; repeat < repeats; repeat++) times[i]!.push(await run())
      }
    }
    const [ours, ...theirs] = times.map(median) as [number, number, number]
    const floor = Math.min(...theirs)
    const target = { text: `twice as fast (is ${(floor / ours).toFixed(1)} times)`, met: 2 * ours <= floor }
    report({ name: `TimesFM, ${count} series of 512 points`, unit: 'ms', ours, floor, target })
  }
  await network.close()
}

export default speed
