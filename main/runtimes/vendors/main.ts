// The program of a claude-code or codex run. Its argument is the file that holds its assignment.
import { readFileSync } from 'node:fs'
import { emit } from '../door.ts'
import type { Assignment } from './dialect.ts'
import { Driver } from './driver.ts'

const trouble = await new Driver(JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as Assignment).work()
if (trouble) {
  console.error(`\n${trouble.text}`)
  await emit(trouble)
}
process.exit(trouble ? 1 : 0)
