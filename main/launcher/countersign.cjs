#!/usr/bin/env node
// The `countersign` command. The launcher is CommonJS because Node starts that sooner than a module.
const { existsSync } = require('node:fs')
const { join } = require('node:path')
const { pathToFileURL } = require('node:url')
const { cacheFolder, onNode24 } = require('./node24.cjs')

onNode24(async () => {
  const cli = join(__dirname, '../../dist/main/cli.js')
  if (!existsSync(cli)) require('./checkout.cjs').prepareCheckout()
  // Node's default place for this cache is the temporary folder, where other programs can write. It goes into the
  // environment for an office that this command starts.
  require('node:module').enableCompileCache((process.env.NODE_COMPILE_CACHE = join(cacheFolder, 'compiled')))
  await import(pathToFileURL(cli).href)
})
