// Where the app's other parts lie, seen from the bundle at dist/desktop/main.cjs.
import { join } from 'node:path'

// Other programs read the office's files too, and cannot look into a packaged app's archive, so those lie beside it.
const root = join(__dirname, '../..').replace(/app\.asar$/, 'app.asar.unpacked')

export const cliFile = join(root, 'dist/main/cli.js')
export const preloadFile = join(__dirname, 'preload.cjs')
export const iconFile = (name: string) => join(root, 'resources/icons', `${name}.png`)
