// The program of a claude-api run. Its argument is the file that holds its assignment.
import { readFileSync } from 'node:fs'
import { carryOut, type Assignment } from './loop.ts'

process.exit(await carryOut(JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as Assignment))
