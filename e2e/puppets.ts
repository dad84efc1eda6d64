// Roles whose runs a test steers. Each run is a real program under a pty, which hands its token to the test and exits when told.
import { json } from 'node:stream/consumers'
import { stringify } from 'yaml'
import { shellQuote } from '../main/office/runs/environment.ts'
import { webServer } from './servers.ts'

const PROGRAM = `
const { COUNTERSIGN_URL: url, COUNTERSIGN_TOKEN: token, COUNTERSIGN_BRIEF: file } = process.env
const briefing = JSON.parse(fs.readFileSync(file))
http.request(process.argv[1], { method: 'POST' }, (answer) => process.exit(Number(answer.headers.exit)))
  .end(JSON.stringify({ url, token, briefing, pid: process.pid, env: process.env }))`

function steer({ url, token, ...run }, response) {
  const call = async (name, input) => {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } })
    const answer = await (
      await fetch(url, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body })
    ).json()
    if (answer.error || answer.result.isError) throw new Error(answer.error?.message ?? answer.result.content[0].text)
    const [{ text }, ...images] = answer.result.content
    return answer.result.structuredContent ?? { ...JSON.parse(text), images }
  }
  /** Emits steps, as a runtime's program does. */
  const tell = (steps) =>
    fetch(new URL('/steps', url), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(steps),
    })
  const exit = (code = 0) => void response.writeHead(200, { exit: code }).end()
  /** Calls a tool, then exits well. */
  const finish = async (name, input) => {
    const result = await call(name, input)
    exit()
    return result
  }
  return {
    ...run,
    url,
    token,
    call,
    tell,
    exit,
    finish,
    report: (summary = 'Done.', claims?) => finish('report', { summary, claims }),
  }
}

export async function puppets(office) {
  const arrived = []
  const asking = []
  const behaviours = new Map()
  const started = []
  const server = await webServer(async (request, response) => {
    const run = steer(await json(request), response)
    const { role } = run.briefing
    started.push(run)
    if (behaviours.has(role)) return behaviours.get(role)(run)
    const asker = asking.findIndex((one) => one.role === role)
    if (asker < 0) arrived.push(run)
    else asking.splice(asker, 1)[0].resolve(run)
  })
  const command = `exec ${shellQuote(process.execPath)} -e ${shellQuote(PROGRAM)} ${server.url}`
  return {
    /** Every run so far. */
    started,
    /** With `behaviour`, each of the role's runs is given to it. Without, the test asks for them with `next`. */
    hire(name, fields = {}, behaviour?) {
      if (behaviour) behaviours.set(name, behaviour)
      return office.hire(`---\n${stringify({ name, runtime: 'command', sandbox: 'none', command, ...fields })}---\n`)
    },
    next(role) {
      const index = arrived.findIndex((run) => run.briefing.role === role)
      return index < 0
        ? new Promise((resolve) => asking.push({ role, resolve }))
        : Promise.resolve(arrived.splice(index, 1)[0])
    },
  }
}
