// Holds the ONNX graph against Google's PyTorch code: node bench/forecast-proof.ts [--store]
// FORECAST_DEVICE names the graph's device. `--store` rewrites the outputs that the tests compare with.
import { writeFileSync } from 'node:fs'
import { decode } from '../main/forecast/timesfm/decode.ts'
import { openNetwork } from '../main/forecast/timesfm/network.ts'
import { distance, proofCases } from '../main/forecast/timesfm/proof-cases.ts'
import { fullSize, smallSize } from '../main/forecast/timesfm/seeded-weights.ts'
import { hasTimesfm, timesfmFolder } from '../main/forecast/timesfm/weights.ts'
import { device, hasGoogle, needsGoogle, startGoogle } from './forecast-google.ts'
import { scratchWeights } from './forecast-weights.ts'

// CUDA multiplies with 10 bits of mantissa (TF32), as Google's README has PyTorch do.
const tolerance = device === 'cuda' ? 5e-3 : 1e-4
if (!hasGoogle()) throw new Error(needsGoogle)

async function prove(label: string, folder: string) {
  const cases = Object.values(proofCases)
  using google = startGoogle(folder, 'exact')
  const theirs = []
  for (const { past, horizon } of cases) theirs.push(...(await google.forecast([past], horizon)).predictions)
  const network = await openNetwork(folder, device, { exact: true })
  const ours = await decode(network, cases)
  await network.close()

  const distances = theirs.map((prediction, i) => distance(cases[i]!, ours[i]!, prediction))
  const agrees = distances.every((one) => one < tolerance)
  console.log(`${label} on ${device}: ${agrees ? 'agrees' : 'DIFFERS'} (largest difference, as a share of the range)`)
  Object.keys(proofCases).forEach((name, i) => console.log(`  ${name.padEnd(20)} ${distances[i]!.toExponential(1)}`))
  if (!agrees) process.exitCode = 1
  return theirs
}

const small = await prove('Small seeded weights', await scratchWeights(smallSize))
if (process.argv.includes('--store')) {
  const text = JSON.stringify(small, (_, value) => (typeof value === 'number' ? Number(value.toPrecision(7)) : value))
  writeFileSync(new URL('../main/forecast/timesfm/google-outputs.json', import.meta.url), `${text}\n`)
}
if (hasTimesfm()) await prove("Google's weights", timesfmFolder())
else await prove('Full-size seeded weights', await scratchWeights(fullSize))
