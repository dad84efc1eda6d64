import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { smallDisk } from '../../../e2e/disk.ts'
import { scratchFolder } from '../../../e2e/office.ts'
import { writeExactly } from './open.ts'

test('a write that the disk has no room for leaves the file as it was', (context) => {
  const folder = join(scratchFolder(), 'disk')
  const disk = smallDisk(context, folder, 1)
  const file = join(folder, 'prices.txt')
  for (const text of ['Tea €4', 'Tea €4, cake €5', 'Cake €5']) {
    writeExactly(file, 'prices.txt', text)
    expect(readFileSync(file, 'utf8')).toBe(text)
  }
  disk.fill()
  expect(() => writeExactly(file, 'prices.txt', 'x'.repeat(100_000))).toThrow('the disk is full')
  expect(readFileSync(file, 'utf8')).toBe('Cake €5')
})
