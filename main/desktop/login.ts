// Starting at login, with the window closed.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app } from 'electron'

const loginArgs = (folder: string) => ['--hidden', `--office=${folder}`]

// Electron has no login items on Linux, where desktops read this folder instead.
const autostartFile = () => join(app.getPath('appData'), 'autostart/countersign.desktop')

/** A desktop entry's value is unescaped twice: as a string, then as a command line. */
function quote(argument: string) {
  const quoted = `"${argument.replace(/["`$\\]/g, '\\$&')}"`
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%')
}

export function startsAtLogin(folder: string): boolean {
  if (process.platform === 'linux') return existsSync(autostartFile())
  return app.getLoginItemSettings({ args: loginArgs(folder) }).openAtLogin
}

export function setStartAtLogin(folder: string, openAtLogin: boolean) {
  if (process.platform !== 'linux') return app.setLoginItemSettings({ openAtLogin, args: loginArgs(folder) })
  if (!openAtLogin) return rmSync(autostartFile(), { force: true })
  const command = [process.execPath, ...loginArgs(folder)].map(quote).join(' ')
  mkdirSync(dirname(autostartFile()), { recursive: true })
  writeFileSync(autostartFile(), `[Desktop Entry]\nType=Application\nName=Countersign\nExec=${command}\n`)
}

export function startedAtLogin(): boolean {
  // macOS passes a login item no arguments.
  return process.platform === 'darwin' ? app.getLoginItemSettings().wasOpenedAtLogin : process.argv.includes('--hidden')
}
