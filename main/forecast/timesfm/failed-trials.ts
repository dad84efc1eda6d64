// A trial of a slow GPU, or of a driver that only imitates one, takes seconds. It is not repeated at every start.
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Device } from '../request.ts'

/** A card may only have been busy, and drivers are updated. */
const KEPT_MS = 86_400_000

const failures = (folder: string) => join(folder, 'failed-trials')

export function recentFailure(folder: string, device: Device): string | undefined {
  const file = join(failures(folder), device)
  const age = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0)
  return age < KEPT_MS ? readFileSync(file, 'utf8') : undefined
}

export function rememberFailure(folder: string, device: Device, reason: string): void {
  mkdirSync(failures(folder), { recursive: true })
  writeFileSync(join(failures(folder), device), reason)
}

export const forgetFailures = (folder: string) => rmSync(failures(folder), { recursive: true, force: true })
