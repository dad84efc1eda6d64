// Opening the app where there can be no window.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { attach } from '../main/cli/connect.ts'
import { npmStart } from './npmStart.ts'
import { commandFor, place, spawnOffice } from './office.ts'

/** A desktop whose browser writes down the address that it is given. */
function machine() {
  const at = place()
  const bin = join(at.home, 'bin')
  mkdirSync(bin)
  writeFileSync(join(bin, 'xdg-open'), '#!/bin/sh\nprintf %s "$1" > "$HOME/opened"', { mode: 0o755 })
  at.env.PATH = `${bin}:${at.env.PATH}`
  const opened = join(at.home, 'opened')
  return {
    at,
    opened: () => expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8'), { timeout: 20_000 }),
  }
}

describe.runIf(process.platform === 'linux')('with no window', () => {
  test('"npm start" serves the screens, tries a browser, and ends its office on Ctrl-C', async () => {
    const { at, opened } = machine()
    const start = npmStart(at)
    const address = await start.address()
    expect(await (await fetch(address)).text()).toContain('<title>Countersign</title>')
    await opened().toBe(address)

    expect(await start.interrupt()).toMatchObject({ code: 0, stderr: '' })
    expect(await attach(at.folder)).toBeUndefined()
  })

  test('an Electron that does not run gives way to the browser', async () => {
    const { at, opened } = machine()
    const start = npmStart(at, { DISPLAY: 'none', ELECTRON_OVERRIDE_DIST_PATH: at.home })
    const address = await start.address()
    await opened().toBe(address)
    expect((await start.interrupt()).stderr).toContain('Electron does not run here')
  })

  test('"npm start" leaves alone an office that it did not start', async () => {
    const { at, opened } = machine()
    const office = await spawnOffice({ at })
    expect(await npmStart(at).ended).toMatchObject({ code: 0, stdout: expect.stringContaining(office.url) })
    await opened().toBe(office.url)
    expect(await office.api.office.status.query()).toMatchObject({ folder: at.folder })
  })

  test('the bare command returns, and leaves the office running in the background', async () => {
    const { at, opened } = machine()
    const command = commandFor(at)
    const { url } = await command.json()
    await opened().toBe(url)
    expect(await command.json('stop')).toEqual({ stopped: true })
  })
})
