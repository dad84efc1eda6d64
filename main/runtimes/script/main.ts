// The program of a scripted run. Its argument names the script.
import { emit, readBriefing, useTool } from '../door.ts'
import type { Desk } from './desk.ts'
import { proofreader } from './proofreader.ts'
import { web } from './web.ts'

const desk: Desk = {
  use(name, input) {
    console.log(`→ ${name} ${JSON.stringify(input).slice(0, 160)}`)
    return useTool(name, input)
  },
  say(text) {
    console.log(text)
    return emit({ kind: 'say', text })
  },
}

await (process.argv[2] === 'web' ? web : proofreader)(readBriefing(), desk)
