import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { SafeStorage } from 'electron'

/**
 * The key that seals secrets, kept in a file that only the system's keychain can open. Where there is no keychain, or
 * it refuses, there is no key, and the office uses its key file.
 */
export async function keychainKey(keychain: SafeStorage, file: string): Promise<Buffer | undefined> {
  try {
    // On Linux with no keyring, Electron encrypts with a password that everyone knows.
    if (process.platform === 'linux' && keychain.getSelectedStorageBackend() === 'basic_text') return undefined
    if (!(await keychain.isAsyncEncryptionAvailable())) return undefined
    if (!existsSync(file)) {
      const sealed = await keychain.encryptStringAsync(randomBytes(32).toString('hex'))
      mkdirSync(dirname(file), { recursive: true })
      // Never replaced: a keychain that is locked today may open it tomorrow.
      writeFileSync(file, sealed, { flag: 'wx', mode: 0o600, flush: true })
    }
    return Buffer.from((await keychain.decryptStringAsync(readFileSync(file))).result, 'hex')
  } catch (error) {
    console.error(`The keychain cannot be used: ${String(error)}`)
    return undefined
  }
}
