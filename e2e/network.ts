// Offices on machines of their own: two network namespaces with one cable between them, and no way anywhere else.
// The test reaches a machine's loopback, and the machine the test's, through Unix sockets.
import { execFileSync, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { needsPrograms } from './needs.ts'
import { place, scratchFolder, spawnOffice } from './office.ts'

const ip = (...words) => execFileSync('ip', words, { stdio: 'pipe' })

function relay(to) {
  const server = createServer((socket) => {
    const onward = connect(to)
    for (const [one, other] of [
      [socket, onward],
      [onward, socket],
    ])
      one.on('error', () => other.destroy()).pipe(other)
  })
  onTestFinished(() => void server.close())
  return server
}

function machine(name, host) {
  const within = ['ip', 'netns', 'exec', name]
  const nft = (rules) => execFileSync('ip', [...within.slice(1), 'nft', '-f', '-'], { input: rules })
  const socat = async (from, to) => {
    const child = spawn('ip', [...within.slice(1), 'socat', '-d', '-d', `${from},fork`, to], { detached: true })
    onTestFinished(() => void process.kill(-Number(child.pid)))
    await once(child.stderr, 'data')
  }
  ip('-n', name, 'address', 'add', `${host}/30`, 'dev', 'cable')
  for (const device of ['lo', 'cable']) ip('-n', name, 'link', 'set', device, 'up')
  // Else a whole burst counts as one packet, and little is ever lost.
  ip('-n', name, 'link', 'set', 'cable', 'gso_max_segs', '1')
  return {
    host,
    /** Replaces the rules for what comes in over the cable. */
    filter: (...rules) =>
      void nft(
        `flush ruleset\ntable inet test { chain input { type filter hook input priority 0;\n${rules.map((rule) => `iif cable ${rule};`).join('\n')} }; }`,
      ),
    /** Starts an office here. `env` may name servers on the test's loopback. `start` on the result starts it again. */
    async office(env = {}) {
      const sockets = scratchFolder()
      for (const [, port] of JSON.stringify(env).matchAll(/127\.0\.0\.1:(\d+)/g)) {
        await once(relay({ host: '127.0.0.1', port }).listen(join(sockets, port)), 'listening')
        await socat(`TCP-LISTEN:${port},bind=127.0.0.1`, `UNIX-CONNECT:${join(sockets, port)}`)
      }
      const door = relay({ path: join(sockets, 'owner') }).listen(0, '127.0.0.1')
      await once(door, 'listening')
      const { port } = door.address()
      await socat(`UNIX-LISTEN:${join(sockets, 'owner')}`, `TCP:127.0.0.1:${port}`)
      const at = place(env)
      const start = async () => ({ ...(await spawnOffice({ at, within, args: ['--port', `${port}`] })), start })
      return start()
    },
  }
}

export const UNREACHABLE = 'tcp flags syn / syn,ack drop'

export function twoMachines(context) {
  needsPrograms('ip', 'nft', 'socat')(context)
  const names = ['a', 'b'].map((side) => `countersign-${randomBytes(4).toString('hex')}-${side}`)
  for (const name of names) {
    try {
      ip('netns', 'add', name)
    } catch {
      context.skip('Making network namespaces needs root on Linux.')
    }
    onTestFinished(() => void ip('netns', 'delete', name))
  }
  ip('link', 'add', 'cable', 'netns', names[0], 'type', 'veth', 'peer', 'cable', 'netns', names[1])
  return names.map((name, index) => machine(name, `192.0.2.${index + 1}`))
}
