// Bad input for the fuzz tests. None of it names an address, or a path outside the test's own folders.
import * as fc from 'fast-check'
import { z } from 'zod'

/** For a long search: COUNTERSIGN_FUZZ_TIMES=50 COUNTERSIGN_FUZZ_SEED=7 npm test -- e2e/fuzz */
export function samples(arbitrary, count) {
  const { COUNTERSIGN_FUZZ_TIMES: times = 1, COUNTERSIGN_FUZZ_SEED: seed = 2027 } = process.env
  return fc.sample(arbitrary, { seed: Number(seed), numRuns: count * Number(times) })
}

const ODD = [
  '',
  ' ',
  '.',
  '..',
  'a/../b',
  'a\0b',
  '\ud83d',
  '\u202e',
  '__proto__',
  'constructor',
  "'; --",
  '%',
  '*',
  '(',
  'a@b',
  '-1',
]
const LONG = ['a'.repeat(190), 'é'.repeat(190), 'a'.repeat(3000), 'a '.repeat(20_000)]
const PIECES = [
  ...ODD,
  ...'\n\r\t"\'`\\[]{}():,;#&!|>-=$<'.split(''),
  '\n---\n',
  '\n  ',
  '&a ',
  '*a ',
  '!!binary ',
  '1e999',
  '\ufeff',
]

/** A good text with a few slips in it, some of them repeated thousands of times. */
export function mangled(...good) {
  const slip = fc.record({
    at: fc.nat(1000),
    cut: fc.constantFrom(0, 0, 1, 5, 40),
    piece: fc.constantFrom(...PIECES),
    times: fc.constantFrom(1, 1, 1, 1, 1, 1, 2, 3, 100, 5000),
  })
  const slipped = (text, { at, cut, piece, times }) => {
    const from = at % (text.length + 1)
    return text.slice(0, from) + piece.repeat(times) + text.slice(from + cut)
  }
  return fc
    .tuple(fc.constantFrom(...good), fc.array(slip, { minLength: 1, maxLength: 4 }))
    .map(([text, slips]) => slips.reduce(slipped, text))
}

const anything = fc.constantFrom(null, true, -1, 0.5, 1e308, '', [], [[]], {}, { constructor: null })

/** Values that mostly have a schema's shape, so that they get past it. `known` are words that mean something to the office. */
export function nearly(schema, known) {
  const text = fc.oneof(fc.constantFrom(...known), fc.constantFrom(...known), fc.constantFrom(...ODD, ...LONG))
  const shaped = (json) => fc.oneof({ weight: 20, arbitrary: exactly(json) }, { weight: 1, arbitrary: anything })
  const exactly = ({ type, properties = {}, required = [], items = {}, oneOf, anyOf = oneOf, ...json }) => {
    if ('const' in json) return fc.constant(json.const)
    if (json.enum) return fc.constantFrom(...json.enum)
    if (anyOf) return fc.oneof(...anyOf.map(exactly))
    if (type === 'string') return text
    if (type === 'boolean') return fc.boolean()
    if (type === 'number' || type === 'integer')
      return fc.constantFrom(0, 1, 2, json.minimum ?? -1, json.maximum ?? 1e300)
    if (type === 'array') return fc.array(shaped(items), { maxLength: 2 })
    if (type !== 'object') return fc.oneof(anything, text)
    const fields = Object.entries(properties).map(([name, field]) => [name, shaped(field)])
    return fc.record(Object.fromEntries(fields), { requiredKeys: required, noNullPrototype: true })
  }
  return shaped(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }))
}
