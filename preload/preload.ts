import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Desktop } from './desktop.d.ts'

const desktop: Desktop = {
  pathForFile: (file) => webUtils.getPathForFile(file),
  chooseFolder: () => ipcRenderer.invoke('choose-folder'),
}

contextBridge.exposeInMainWorld('desktop', desktop)
