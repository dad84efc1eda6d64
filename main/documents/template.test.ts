import { decodeHTML } from 'entities'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fill } from './template.ts'

test('any value is the whole text of its cell, and never markup', async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 1 }), (value) => {
      const [table, ...rest] = fill('| a | b |\n|---|---|\n| {{value}} | {{{value}}} |', { value })
      expect(rest).toEqual([])
      for (const { tokens } of table.rows[0]) {
        expect(tokens.filter(({ type }) => type !== 'text')).toEqual([])
        expect(decodeHTML(tokens.map(({ raw }) => raw).join(''))).toBe(value.trim())
      }
    }),
    { seed: 1, numRuns: 300 },
  )
})
