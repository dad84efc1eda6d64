// Installs and builds a checkout, each only when what it comes from has changed.
const { createHash } = require('node:crypto')
const { existsSync, readFileSync, readdirSync, statSync, writeFileSync } = require('node:fs')
const { join } = require('node:path')
const { giveUp, npm, step } = require('./step.cjs')

const root = join(__dirname, '../..')
const manifests = ['package.json', 'package-lock.json']
const sources = [...manifests, 'vite.config.ts', 'tsconfig.json', 'main', 'preload', 'renderer', 'resources']

/**
 * @param {string} path
 * @returns {string[]} a line for each file at or under the path, tests aside
 */
function describe(path) {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats || /\.test\.tsx?$/.test(path)) return []
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`]
  return readdirSync(path).flatMap((name) => describe(join(path, name)))
}

/**
 * @param {string} stamp a file among what `work` makes, so that deleting those makes it run again
 * @param {string[]} inputs
 * @param {() => void} work
 */
function whenChanged(stamp, inputs, work) {
  const state = createHash('sha256')
    .update(inputs.flatMap((input) => describe(join(root, input))).join('\n'))
    .digest('hex')
  const file = join(root, stamp)
  if (existsSync(file) && readFileSync(file, 'utf8') === state) return
  work()
  writeFileSync(file, state)
}

function prepareCheckout() {
  whenChanged('node_modules/.installed', manifests, () => {
    console.error('Installing what Countersign is built from.')
    const installed = npm(['install', '--prefix=.', '--no-save', '--include=dev', '--no-audit', '--no-fund'], root)
    if (!installed) giveUp('The installation failed, for the reason above.')
  })
  whenChanged('dist/main/.built', sources, () => {
    console.error('Building Countersign.')
    if (!step(process.execPath, ['main/build.ts'], root)) giveUp('The build failed, for the reason above.')
  })
}

module.exports = { prepareCheckout }
