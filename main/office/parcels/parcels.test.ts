import { hash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { ZipFile } from 'yazl'
import { scratchFolder } from '../../../e2e/office.ts'
import { pack } from './pack.ts'
import { unpack } from './unpack.ts'

test('a parcel comes out as it went in, with an empty file and accents', async () => {
  const folder = scratchFolder()
  const contents = { 'a/café.txt': 'Grüße', 'manifest.json': 'not the manifest', empty: '' }
  const files = Object.entries(contents).map(([name, text], index) => {
    writeFileSync(join(folder, `${index}`), text)
    return { name, path: join(folder, `${index}`) }
  })
  const { unpacked } = await pack(files, join(folder, 'p.zip'))
  await unpack(join(folder, 'p.zip'), join(folder, 'out'), unpacked)
  for (const [name, text] of Object.entries(contents))
    expect(readFileSync(join(folder, 'out', name), 'utf8')).toBe(text)
})

const listed = (name, text) => ({ name, sha256: hash('sha256', text), size: text.length })

test.for([
  ['a wrong hash', { manifest: [listed('aa/bb/x', 'right')], text: 'wrong' }, 'damaged'],
  ['a path that escapes', { rename: '../../x', manifest: [listed('../../x', 'text')] }, 'invalid relative path'],
  ['a link', { mode: 0o120_777 }, 'is a link'],
  ['a file that is not listed', { manifest: [] }, 'not those that its manifest lists'],
  ['more than it announced', { text: '0'.repeat(1e6) }, 'larger than was announced'],
  [
    'more than its manifest says',
    { text: '0'.repeat(1e6), manifest: [listed('aa/bb/x', '0')] },
    'larger than was announced',
  ],
])('a parcel with %s is refused', async ([, { text = 'text', manifest, mode, rename = 'aa/bb/x' }, why]) => {
  const folder = scratchFolder()
  const zip = new ZipFile()
  zip.addBuffer(Buffer.from(text), 'files/aa/bb/x', { mode })
  zip.addBuffer(Buffer.from(JSON.stringify({ files: manifest ?? [listed('aa/bb/x', text)] })), 'manifest.json')
  zip.end()
  const bytes = (await buffer(zip.outputStream)).toString('latin1').replaceAll('files/aa/bb/x', `files/${rename}`)
  writeFileSync(join(folder, 'p.zip'), bytes, 'latin1')
  await expect(unpack(join(folder, 'p.zip'), join(folder, 'deep/out'), 1000)).rejects.toThrow(why)
  expect(existsSync(join(folder, 'x'))).toBe(false)
  expect(readdirSync(folder).filter((name) => name !== 'deep')).toEqual(['p.zip'])
})
