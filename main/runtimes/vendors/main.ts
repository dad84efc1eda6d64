// The program of a claude-code or codex run. Its argument is the file that holds its assignment.
import { readFileSync } from 'node:fs'
import { trouble } from '../../office/models/trouble.ts'
import { messageOf } from '../../office/refusal.ts'
import type { Trouble } from '../../office/runs/steps.ts'
import { emit } from '../door.ts'
import type { Assignment } from './dialect.ts'
import { Driver } from './driver.ts'

let failure: Trouble | undefined
try {
  failure = await new Driver(JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as Assignment).work()
} catch (error) {
  failure = trouble('fail', `Its program did not work as expected, and may need an update: ${messageOf(error)}`)
}
if (failure) {
  console.error(`\n${failure.text}`)
  await emit(failure)
}
process.exit(failure ? 1 : 0)
