// Preloaded into an office, so that a test can move its wall clock: by the milliseconds in a file, read at each SIGUSR2.
const { readFileSync } = require('node:fs')

let offset = 0
const read = () => (offset = Number(readFileSync(process.env.CLOCK_OFFSET_FILE, 'utf8')))
read()
process.on('SIGUSR2', read)

const real = Date.now
Date.now = () => real() + offset
globalThis.Date = new Proxy(Date, {
  construct: (date, given) => new date(...(given.length > 0 ? given : [Date.now()])),
})
