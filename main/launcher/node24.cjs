// Countersign needs Node 24. On an older Node, the launcher starts itself again under a copy in the user's cache.
const { existsSync, readFileSync } = require('node:fs')
const { homedir } = require('node:os')
const { join } = require('node:path')
const { become, endWithLauncher } = require('./become.cjs')

function userCache() {
  if (process.env.XDG_CACHE_HOME) return process.env.XDG_CACHE_HOME
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? join(homedir(), 'AppData/Local')
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache')
}

const cacheFolder = join(userCache(), 'countersign')

function cachedNode() {
  // Holds the program's path, and is written last, so that a fetch cut short counts for nothing.
  const pointer = join(cacheFolder, `node-24-${process.platform}-${process.arch}.path`)
  const node = existsSync(pointer) ? readFileSync(pointer, 'utf8') : ''
  return existsSync(node) ? node : require('./fetch-node.cjs').fetchNode(pointer)
}

/**
 * Calls `work` in this process if it is Node 24 or later; otherwise runs the same command line on Node 24.
 * @param {() => unknown} work
 */
function onNode24(work) {
  if (parseInt(process.versions.node) < 24) return become(cachedNode(), process.argv.slice(1), { tied: true })
  endWithLauncher()
  work()
}

module.exports = { cacheFolder, onNode24 }
