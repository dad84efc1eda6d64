import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commandFor, place, scratchFolder } from '../../e2e/office.ts'
import { writeSeededWeights } from './timesfm/seeded-weights.ts'

const months = Array.from({ length: 36 }, (_, i) => `${(i % 12) + 1}/${2021 + Math.floor(i / 12)};${100 + i},50 €`)
const sales = ['Month;Sales', ...months].join('\n')

test('countersign forecast needs no office and no download', async () => {
  const command = commandFor()
  writeFileSync(join(command.at.home, 'sales.csv'), sales)
  const point = (at, value) => ({
    at,
    value: expect.closeTo(value, 0),
    low: expect.any(Number),
    high: expect.any(Number),
  })
  expect(await command.json('forecast', 'sales.csv', '--horizon', '2')).toMatchObject({
    model: 'statistical',
    device: 'cpu',
    series: [{ name: 'Sales', points: [point('2024-01-01', 136.5), point('2024-02-01', 137.5)] }],
  })
  expect((await command.run(['forecast', '-', '--horizon', '2'], sales)).stdout).toMatch(
    /2024-02-01 +137.5.*Beats the simple/s,
  )
  expect(existsSync(command.at.folder)).toBe(false)
})

test('a refusal exits with 1 and its cause, and wrong usage with 2', async () => {
  const command = commandFor()
  const refusal = (cause) => ({ code: 1, stdout: '', stderr: expect.stringContaining(cause) })
  expect(await command.run(['forecast', 'none.csv', '--horizon', '2', '--json'])).toEqual(refusal('no such file'))
  expect(await command.run(['forecast', '-', '--horizon', '2', '--json'], '[1,2]')).toEqual(refusal('too short'))
  for (const flags of [[], ['--horizon', '0'], ['--horizon', '2', '--model', 'oracle']]) {
    expect((await command.run(['forecast', 'none.csv', ...flags])).code).toBe(2)
  }
})

test('TimesFM takes over while it is installed', async () => {
  const models = scratchFolder()
  const command = commandFor(place({ COUNTERSIGN_MODELS: models }))
  writeFileSync(join(command.at.home, 'sales.csv'), sales)
  await writeSeededWeights(join(models, 'timesfm-2.5'))
  expect(await command.json('forecast', 'sales.csv', '--horizon', '2')).toMatchObject({ model: 'timesfm' })
  expect(await command.json('timesfm', 'remove')).toMatchObject({ installed: false })
})
