// The desktop app, packaged as for a release, on an X display of its own.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { _electron } from '@playwright/test'
import { afterAll, beforeAll, beforeEach, onTestFinished } from 'vitest'
import { offlineSwitches } from './browser.ts'
import { needsPrograms, onPath } from './needs.ts'
import { place } from './office.ts'

const root = join(import.meta.dirname, '..')
const electronDist = process.env.COUNTERSIGN_TEST_ELECTRON ?? join(root, 'node_modules/electron/dist')
const hasElectron = process.platform === 'linux' && existsSync(join(electronDist, 'electron'))

async function packageInto(output) {
  const config = {
    extends: join(root, 'electron-builder.yml'),
    electronDist,
    directories: { output },
    files: ['e2e/desktop-entry.cjs'],
    extraMetadata: { main: 'e2e/desktop-entry.cjs' },
    // Playwright drives the main process through Node's inspector.
    electronFuses: { enableNodeCliInspectArguments: true },
  }
  writeFileSync(join(output, 'config.json'), JSON.stringify(config))
  const builder = [join(root, 'node_modules/electron-builder/cli.js'), '--linux', 'dir', '--publish', 'never']
  await promisify(execFile)(process.execPath, [...builder, '--config', join(output, 'config.json')], {
    cwd: root,
    env: { ...process.env, NO_UPDATE_NOTIFIER: '1' },
  })
  // Under this name, `npm start` can take it for Electron.
  symlinkSync('countersign-desktop', join(output, 'linux-unpacked/electron'))
}

/** Call once at the top of a test file. */
export function packagedApp() {
  let output, xvfb, display

  beforeAll(async () => {
    if (!hasElectron || !onPath('Xvfb')) return
    output = mkdtempSync(join(tmpdir(), 'countersign-app-'))
    xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'], {
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    display = `:${String(await once(xvfb.stdout, 'data')).trim()}`
    await packageInto(output)
  }, 240_000)

  afterAll(() => {
    xvfb?.kill()
    if (output) rmSync(output, { recursive: true })
  })

  beforeEach((context) => {
    if (!hasElectron)
      context.skip('Needs Linux and Electron: run "npx install-electron", or set COUNTERSIGN_TEST_ELECTRON.')
    needsPrograms('Xvfb')(context)
  })

  const folder = () => join(output, 'linux-unpacked')
  const commandLine = (at) => ['--no-sandbox', '--disable-gpu', ...offlineSwitches, '--office', at.folder]
  return {
    folder,
    place: () => place({ DISPLAY: display, COUNTERSIGN_NODE: process.execPath }),
    /** Starts it as a person would, and resolves with its exit code. */
    run: async (at) =>
      (
        await once(
          spawn(join(folder(), 'countersign-desktop'), commandLine(at), { env: at.env, stdio: 'ignore' }),
          'exit',
        )
      )[0],
    async launch(at, ...args) {
      const executablePath = join(folder(), 'countersign-desktop')
      const app = await _electron.launch({ executablePath, args: [...commandLine(at), ...args], env: at.env })
      const exited = once(app.process(), 'exit')
      onTestFinished(() => app.close().catch(() => {}))
      return Object.assign(app, { exited })
    },
  }
}
