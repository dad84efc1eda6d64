import {
  app,
  type ContextMenuParams,
  Menu,
  type MenuItemConstructorOptions as Item,
  shell,
  type WebContents,
} from 'electron'
import { setStartAtLogin, startsAtLogin } from './login.ts'

const screens = ['Today', 'Approvals', 'Inbox', 'Team', 'Log']
const separator: Item = { type: 'separator' }

export function applicationMenu(folder: string, show: (route: string) => void): Menu {
  const mac = process.platform === 'darwin'
  const office: Item[] = [
    { label: 'Settings', accelerator: 'CmdOrCtrl+,', click: () => show('/settings') },
    { label: 'Open the office’s folder', click: () => void shell.openPath(folder) },
    {
      id: 'login',
      label: 'Start at login',
      type: 'checkbox',
      // From a checkout, the login item would be a bare Electron.
      visible: app.isPackaged,
      checked: startsAtLogin(folder),
      click: ({ checked }) => setStartAtLogin(folder, checked),
    },
    separator,
    { role: 'close', label: 'Close the window and keep working' },
    { role: 'quit', visible: !mac },
  ]
  const view: Item[] = [
    ...screens.map((label, index) => ({
      id: label,
      label,
      accelerator: `CmdOrCtrl+${index + 1}`,
      click: () => show(`/${label.toLowerCase()}`),
    })),
    separator,
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    { role: 'togglefullscreen' },
    { role: 'toggleDevTools', visible: !app.isPackaged },
  ]
  return Menu.buildFromTemplate([
    ...(mac ? [{ role: 'appMenu' } as const] : []),
    { label: 'Office', submenu: office },
    { role: 'editMenu' },
    { label: 'View', submenu: view },
    mac ? { role: 'windowMenu' } : { label: 'Help', submenu: [{ role: 'about' }] },
  ])
}

/** Electron has no right-click menu of its own. */
export function showTextMenu(
  page: WebContents,
  { isEditable, selectionText, dictionarySuggestions }: ContextMenuParams,
) {
  if (!isEditable && !selectionText) return
  Menu.buildFromTemplate([
    ...dictionarySuggestions.map((word) => ({ label: word, click: () => page.replaceMisspelling(word) })),
    separator,
    { role: 'cut', visible: isEditable },
    { role: 'copy' },
    { role: 'paste', visible: isEditable },
  ]).popup()
}
