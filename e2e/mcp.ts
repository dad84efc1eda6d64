import { createRequire } from 'node:module'
import { shellQuote } from '../main/office/runs/environment.ts'

/** The command line of one of the MCP project's reference servers. */
export function referenceServer(name, ...args) {
  const program = createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`)
  return [process.execPath, program, ...args].map(shellQuote).join(' ')
}
