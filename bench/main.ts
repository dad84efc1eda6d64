// `npm run bench` runs every suite, and `npm run bench -- NAME…` some of them.
import { cpus, loadavg } from 'node:os'
import { report, type Suite } from './figures.ts'

const suites: Record<string, () => Promise<{ default: Suite }>> = {
  dispatch: () => import('./dispatch.ts'),
  runtimes: () => import('./runtimes.ts'),
  prompt: () => import('./prompt.ts'),
  idle: () => import('./idle.ts'),
  subagents: () => import('./subagents.ts'),
  files: () => import('./files.ts'),
  documents: () => import('./documents.ts'),
  checks: () => import('./checks.ts'),
  screens: () => import('./screens.ts'),
  gate: () => import('./gate.ts'),
  forecast: () => import('./forecast.ts'),
  'forecast-speed': () => import('./forecast-speed.ts'),
  links: () => import('./links.ts'),
}

const wanted = process.argv.slice(2)
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`)
for (const name of wanted.length > 0 ? wanted : Object.keys(suites)) {
  const load = suites[name]
  if (!load) throw new Error(`There is no suite "${name}". The suites are: ${Object.keys(suites).join(', ')}.`)
  console.log(`\n${name}`)
  await (await load()).default(report)
}
process.exit()
