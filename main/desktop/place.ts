// The window opens where the owner left it.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, type BrowserWindow, type Rectangle, screen } from 'electron'

type Place = { bounds: Partial<Rectangle>; maximized: boolean }

const placeFile = () => join(app.getPath('userData'), 'place.json')

function overlaps(a: Rectangle, b: Rectangle) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

export function lastPlace(): Place {
  try {
    const place: Place & { bounds: Rectangle } = JSON.parse(readFileSync(placeFile(), 'utf8'))
    // Its screen may have been unplugged since.
    if (screen.getAllDisplays().some(({ workArea }) => overlaps(place.bounds, workArea))) return place
  } catch {
    // The first start.
  }
  const { width, height } = screen.getPrimaryDisplay().workArea
  return { bounds: { width: Math.min(width, 1440), height: Math.min(height, 900) }, maximized: false }
}

export function rememberPlace(window: BrowserWindow) {
  const place: Place = { bounds: window.getNormalBounds(), maximized: window.isMaximized() }
  writeFileSync(placeFile(), JSON.stringify(place))
}
