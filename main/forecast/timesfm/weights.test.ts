import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { hasTimesfm, installTimesfm, weightsFile } from './weights.ts'

const weights = randomBytes(200_000)
const facts = { bytes: weights.length, sha256: createHash('sha256').update(weights).digest('hex') }

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'weights-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

async function hub(answer) {
  const server = createServer((request, response) => answer(response, Number(/\d+/.exec(request.headers.range)[0])))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { folder: scratch(), release: { ...facts, url: `http://127.0.0.1:${server.address().port}/model` } }
}

test.for([206, 200])('a download that was stopped carries on, from a server that answers %i', async (status) => {
  const starts = []
  const place = await hub((response, start) => {
    if (starts.push(start) === 1) response.write(weights.subarray(0, 50_000))
    else response.writeHead(status).end(weights.subarray(status === 206 ? start : 0))
  })
  const stop = new AbortController()
  const stopped = installTimesfm({
    ...place,
    signal: stop.signal,
    onProgress: (bytes) => bytes === 50_000 && stop.abort(),
  })
  await expect(stopped).rejects.toThrow('Try again to carry on')
  expect(hasTimesfm(place.folder)).toBe(false)

  const progress = []
  await installTimesfm({ ...place, onProgress: (...seen) => progress.push(seen) })
  expect(starts).toEqual([0, 50_000])
  expect(progress.at(-1)).toEqual([200_000, 200_000])
  expect(readFileSync(weightsFile(place.folder)).equals(weights)).toBe(true)
})

test('a download with another hash is thrown away', async () => {
  const place = await hub((response) => response.end(randomBytes(weights.length)))
  await expect(installTimesfm(place)).rejects.toThrow('damaged')
  expect(readdirSync(place.folder)).toEqual([])
})

test("the server's refusal is named", async () => {
  await expect(installTimesfm(await hub((response) => response.writeHead(403).end()))).rejects.toThrow('answered 403')
})

test('a folder serves instead, if it holds the right file', async () => {
  const place = { from: scratch(), folder: scratch(), release: { ...facts, url: 'the hub' } }
  await expect(installTimesfm(place)).rejects.toThrow('There is no model.safetensors')
  writeFileSync(weightsFile(place.from), 'something else')
  await expect(installTimesfm(place)).rejects.toThrow('its hash differs')
  writeFileSync(weightsFile(place.from), weights)
  await installTimesfm(place)
  expect([hasTimesfm(place.folder), hasTimesfm(place.from)]).toEqual([true, true])
})
