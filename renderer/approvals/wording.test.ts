import { expect, test } from 'vitest'
import { asWording } from './wording.ts'

const change = (before, after) => [
  { change: 'removed', text: before },
  { change: 'added', text: after },
]

test('a change of words is shown without its markup', () => {
  expect(asWording('a.html', change('<p>Tea</p>', '<p>Tea &amp; cake</p>'))).toEqual(change('Tea', 'Tea & cake'))
})

test('a change of markup is never hidden', () => {
  expect(asWording('a.html', change('<p>Tea</p>', '<h1>Tea</h1>'))).toBeUndefined()
  expect(asWording('a.html', change('<a href="/a">Tea</a>', '<a href="/b">Tea</a>'))).toBeUndefined()
  const inScript = change('<script>a()</script>', '<script>b()</script>')
  expect(asWording('a.html', inScript)).toEqual(inScript)
  expect(asWording('a.js', change('"<p>a</p>"', '"<p>b</p>"'))).toBeUndefined()
})
