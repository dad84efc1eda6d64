// The Electron main process: a window, a tray icon and notifications around an office that runs by itself.
import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { app, dialog, Menu, powerMonitor, safeStorage } from 'electron'
import { officeFolder } from '../cli/connect.ts'
import { messageOf } from '../office/refusal.ts'
import { RESTORE_COMMAND } from '../office/store/kept.ts'
import { followDecisions } from './decisions.ts'
import { Keeper } from './keeper.ts'
import { keychainKey } from './keychain.ts'
import { startedAtLogin } from './login.ts'
import { applicationMenu } from './menu.ts'
import { createTray } from './tray.ts'
import { OfficeWindow } from './window.ts'

const { office: option } = parseArgs({
  args: process.argv,
  options: { office: { type: 'string' } },
  strict: false,
}).values
const folder = officeFolder(typeof option === 'string' ? option : undefined)
const keeper = new Keeper(folder, () => keychainKey(safeStorage, join(app.getPath('userData'), 'keychain-key')))
const window = new OfficeWindow()
const show = (route?: string) => window.show(route)

async function wantsAnotherTry(error: unknown): Promise<boolean> {
  const cause = messageOf(error)
  const buttons = ['Try again', ...(cause.includes(RESTORE_COMMAND) ? ['Restore the backup'] : []), 'Quit']
  const { response } = await dialog.showMessageBox({
    type: 'error',
    message: 'The office cannot be kept running.',
    detail: `${cause.replace(RESTORE_COMMAND, '“Restore the backup”')}\n\nIts folder is ${folder}.`,
    buttons,
    cancelId: buttons.length - 1,
  })
  if (buttons[response] === 'Restore the backup') return keeper.restore().then(() => true, wantsAnotherTry)
  return response === 0
}

async function run(): Promise<void> {
  await app.whenReady()
  Menu.setApplicationMenu(applicationMenu(folder, show))
  const follow = followDecisions(window, createTray(show))
  if (!startedAtLogin()) show()
  app.on('activate', () => show())
  powerMonitor.on('resume', () => keeper.catchUp())

  for (;;) {
    try {
      return await keeper.keep((office) => {
        window.pointAt(office.url)
        follow(office)
      })
    } catch (error) {
      if (!(await wantsAnotherTry(error))) return
    }
  }
}

app.setName('Countersign')
// Windows shows notifications only for the id that the installer registered.
if (process.platform === 'win32') app.setAppUserModelId('app.countersign.desktop')
// Chromium would download its dictionaries from Google. macOS has its own.
if (process.platform !== 'darwin') app.on('session-created', (session) => session.setSpellCheckerLanguages([]))
// Electron allows one instance for each of these folders, so this makes it one for each office.
const officeId = createHash('sha256').update(folder).digest('hex').slice(0, 12)
app.setPath('userData', join(app.getPath('appData'), 'countersign', 'windows', officeId))
// For the office and its agents, which start sooner with it.
process.env.NODE_COMPILE_CACHE ??= join(app.getPath('userData'), 'compiled')

if (app.requestSingleInstanceLock()) {
  app.on('second-instance', () => show())
  // With a listener here, Electron does not quit when the window closes.
  app.on('window-all-closed', () => {})
  app.on('will-quit', (event) => {
    event.preventDefault()
    void keeper.release().finally(() => app.exit())
  })
  void run().finally(() => app.quit())
} else {
  app.exit()
}
