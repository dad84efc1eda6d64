import { expect, test } from 'vitest'
import { formula, xlsx } from '../../../e2e/documents.ts'
import { setCells } from './edit.ts'

test("a formula that hangs on today's date is worked out, though its saved result is of another day", async () => {
  const book = xlsx({
    Due: [[new Date('2020-01-31'), formula('IF(TODAY()&gt;A1,50,0)', 0), 100, formula('B1+C1', 100)]],
  })
  expect(await setCells(book, undefined, { C1: 200 })).toMatchObject({ recalculated: { D1: '250' }, uncalculated: [] })
})

test('a result that the engine could not reproduce stays open through a second edit', async () => {
  const book = xlsx({ A: [[1, formula('IFERROR(CUBEVALUE(A1),0)', 7), formula('A1*2', 2)]] })
  const first = await setCells(book, undefined, { A1: 2 })
  expect(first).toMatchObject({ recalculated: { C1: '4' }, uncalculated: ['B1'] })
  const { recalculated, uncalculated } = await setCells(Buffer.from(first.bytes), undefined, { A1: 3 })
  expect([recalculated, uncalculated]).toEqual([{ C1: '6' }, ['B1']])
})
