// What a test needs from the machine. A missing part skips the test by name; under CI=true it fails it, because
// .ci/run installs them all.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { TestContext } from 'vitest'

export function onPath(program: string): string | undefined {
  const file = process.platform === 'win32' ? `${program}.exe` : program
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, file))
    .find((path) => existsSync(path))
}

export function missing(context: TestContext, whatToInstall: string): never {
  if (process.env.CI === 'true') throw new Error(`${whatToInstall} With CI=true this test may not be skipped.`)
  return context.skip(whatToInstall)
}

/** `beforeEach(needsPrograms('curl', 'jq'))`, or `needsPrograms('curl')(context)` at the top of one test. */
export function needsPrograms(...programs: string[]) {
  return (context: TestContext): void => {
    const absent = programs.filter((program) => !onPath(program))
    if (absent.length > 0) missing(context, `Install ${absent.join(' and ')}.`)
  }
}
