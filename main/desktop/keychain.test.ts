import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { place, startOffice as startInTest } from '../../e2e/office.ts'
import { webServer } from '../../e2e/servers.ts'
import { attach } from '../cli/connect.ts'
import { bundle } from '../places.ts'
import { keychainKey } from './keychain.ts'
import { startOffice } from './officeProcess.ts'

/** Stands in for Electron's safeStorage, which needs a desktop session. */
const keychain = (backend = 'gnome_libsecret') => ({
  getSelectedStorageBackend: () => backend,
  isAsyncEncryptionAvailable: async () => true,
  encryptStringAsync: async (text) => Buffer.from(text).map((byte) => byte ^ 0x80),
  decryptStringAsync: async (bytes) => ({ result: bytes.map((byte) => byte ^ 0x80).toString() }),
})

test.runIf(process.platform === 'linux')('a keychain that protects nothing is not used', async () => {
  expect(await keychainKey(keychain('basic_text'), join(place().home, 'key'))).toBeUndefined()
})

test("the app's office seals with the keychain's key, reads older secrets too, and still opens from the command", async () => {
  const at = place()
  const given = []
  const server = await webServer((request, response) => (given.push(request.headers.authorization), response.end()))
  const connect = ({ api }, name) =>
    api.connections.save.mutate({ name, kind: 'http', settings: { url: server.url }, secret: `${name}-token` })
  const plain = await startInTest({ at })
  await connect(plain, 'older')
  await plain.stop()

  const file = join(at.home, 'keychain-key')
  const key = await keychainKey(keychain(), file)
  expect(await keychainKey(keychain(), file)).toEqual(key)
  expect(readFileSync(file, 'latin1')).not.toContain(key.toString('hex'))
  for (const [name, value] of Object.entries({ ...at.env, XDG_CONFIG_HOME: undefined })) vi.stubEnv(name, value)
  onTestFinished(() => vi.unstubAllEnvs())
  const { child, ready } = startOffice(process.execPath, bundle('cli'), at.folder, key)
  onTestFinished(() => child.kill())
  await ready
  const app = await attach(at.folder)
  await connect(app, 'newer')
  for (const name of ['older', 'newer']) await app.api.connections.test.mutate({ name })
  expect(given).toEqual(['Bearer older-token', 'Bearer newer-token'])
  app.close()
  child.kill()
  await once(child, 'exit')

  const command = await startInTest({ at })
  await command.api.connections.test.mutate({ name: 'older' })
  await expect(command.api.connections.test.mutate({ name: 'newer' })).rejects.toThrow('open the desktop app')
})
