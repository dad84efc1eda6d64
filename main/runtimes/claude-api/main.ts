// The program of a claude-api run. Its argument is the file that holds its assignment.
import { readFileSync } from 'node:fs'
import { emit } from '../door.ts'
import { work, type Assignment } from './loop.ts'
import { troubleOf } from './trouble.ts'

try {
  await work(JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as Assignment)
  process.exit(0)
} catch (error) {
  const trouble = troubleOf(error)
  console.error(`\n${trouble.text}`)
  await emit(trouble)
  process.exit(1)
}
