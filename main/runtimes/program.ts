import { getCompileCacheDir } from 'node:module'
import { dirname } from 'node:path'
import type { Launch } from '../office/runs/runtime.ts'

/** Starts one of our own bundles on the office's Node, which under the desktop app is Electron's. */
export function launchBundle(bundle: string, ...args: string[]): Launch {
  const cache = getCompileCacheDir()
  return {
    command: [process.execPath, bundle, ...args],
    env: { ELECTRON_RUN_AS_NODE: '1', ...(cache && { NODE_COMPILE_CACHE: dirname(cache) }) },
  }
}
