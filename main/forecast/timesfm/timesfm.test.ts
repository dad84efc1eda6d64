import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { decode } from './decode.ts'
import { faultOf } from './devices.ts'
import googleOutputs from './google-outputs.json' with { type: 'json' }
import { openNetwork } from './network.ts'
import { distance, proofCases, seededSeries } from './proof-cases.ts'
import { writeSeededWeights } from './seeded-weights.ts'
import { batched } from './timesfm.ts'

const folder = mkdtempSync(join(tmpdir(), 'timesfm é '))
const cases = Object.values(proofCases)
let exact, eightBit

beforeAll(async () => {
  await writeSeededWeights(folder)
  exact = await openNetwork(folder, 'cpu', { exact: true })
  eightBit = await openNetwork(folder, 'cpu')
})
afterAll(() => rmSync(folder, { recursive: true }))

const furthestFromGoogle = async (network) =>
  Math.max(...(await decode(network, cases)).map((ours, i) => distance(cases[i], ours, googleOutputs[i])))

test("the graph gives what Google's PyTorch code gave for the same weights", async () => {
  expect(await furthestFromGoogle(exact)).toBeLessThan(1e-5)
})

test('so does the graph with attention in plain operators, which most GPUs get', async () => {
  const plain = await openNetwork(folder, 'cpu', { exact: true, fusedAttention: false })
  expect(await furthestFromGoogle(plain)).toBeLessThan(1e-5)
})

test('in 8 bits it stays close', async () => {
  expect(await furthestFromGoogle(eightBit)).toBeLessThan(0.03)
})

test('a series is not swayed by those that share its batch', async () => {
  const question = { past: seededSeries(100, 1), horizon: 10 }
  const spiky = { past: seededSeries(100, 2).with(90, 1e9), horizon: 10 }
  const [[alone], [, together]] = [await decode(eightBit, [question]), await decode(eightBit, [spiky, question])]
  expect(distance(question, alone, together)).toBeLessThan(1e-5)
})

test('a flat series stays flat', async () => {
  expect(await decode(eightBit, [{ past: Array(40).fill(0.1), horizon: 2 }])).toEqual([
    { value: [0.1, 0.1], low: [0.1, 0.1], high: [0.1, 0.1] },
  ])
})

test('requests that arrive together share one pass, both flips included, and each gets its own answer', async () => {
  const passes = []
  const predict = batched({ ...exact, run: (patches, series) => (passes.push(series), exact.run(patches, series)) })
  const questions = [1, 2, 3].map((seed) => ({ past: seededSeries(64, seed), horizon: seed, seasons: [] }))
  const answers = await Promise.all([predict(questions.slice(0, 2)), predict(questions.slice(2))])
  expect(passes).toEqual([6])
  expect(answers.flat()).toEqual(await decode(exact, questions))
})

test('a device that computes something else is found out', async () => {
  const altered = (change) => ({
    ...exact,
    run: (patches, series) =>
      exact.run(patches, series).then(({ next, spread }) => ({ next: next.map(change), spread })),
  })
  expect(await faultOf(exact, eightBit, false)).toBeUndefined()
  expect(
    await faultOf(
      altered(() => 0),
      eightBit,
      false,
    ),
  ).toMatch('differed')
  expect(
    await faultOf(
      altered(() => NaN),
      eightBit,
      false,
    ),
  ).toMatch('differed')
})
