// The npm scripts that must work in a fresh clone: `node script.cjs NAME [ARGUMENT…]`.
const { delimiter, dirname, join } = require('node:path')
const { prepareCheckout } = require('./checkout.cjs')
const { become } = require('./become.cjs')
const { onNode24 } = require('./node24.cjs')

const root = join(__dirname, '../..')

/** What each script runs once the checkout is installed and built. @type {Record<string, string[] | undefined>} */
const scripts = {
  start: [join(__dirname, 'countersign.cjs')],
  test: [join(root, 'node_modules/vitest/vitest.mjs'), 'run'],
  bench: [join(root, 'bench/main.ts')],
  package: [join(root, 'node_modules/electron-builder/cli.js')],
}

// npm gives a signal to the shell that it runs us in, and Debian's dies of it without passing it on. Node has no event
// for a parent's end, so this is the one place that looks now and then.
const parent = process.ppid
setInterval(() => process.ppid === parent || process.kill(process.pid, 'SIGTERM'), 500).unref()

onNode24(() => {
  // Whatever starts `node` by name from here on, npm included, gets this one.
  process.env.PATH = dirname(process.execPath) + delimiter + process.env.PATH
  prepareCheckout()
  const [name = '', ...rest] = process.argv.slice(2)
  const script = scripts[name]
  if (script) become(process.execPath, [...script, ...rest])
})
