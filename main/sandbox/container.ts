import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { dirname, join } from 'node:path'
import { shellQuote } from '../office/runs/environment.ts'
import type { Container } from '../office/shell/container.ts'
import type { Confined, Confinement } from '../office/shell/sandbox.ts'
import { limitFlags, type Engine } from './engine.ts'
import { lend, type Lent } from './lent.ts'
import { mountFlag, mountsFor } from './mounts.ts'
import { createProxy, directHosts, RELAY } from './proxy.ts'

/** Where the office's own programs lie inside a container. */
const OURS = '/.countersign'

export interface Outfit {
  engine: Engine
  container: Container
  socat: string
  /** The bundle of the `countersign` command. */
  cli: string
}

const line = (words: string[]): string => words.map(shellQuote).join(' ')

/**
 * The container's first process. It lasts as long as its line to the office, and all else ends with it. So a container
 * cannot outlive its command, its run or a killed office, although the engine's own processes are not ours to end.
 */
function entry(own: string, relay: Lent, confinement: Confinement): string {
  const socat = line(relay.command)
  const proxies = ['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'].map((name) => `${name}=http://${RELAY}`)
  const direct = ['no_proxy', 'NO_PROXY'].map((name) => `${name}=${directHosts(confinement)}`)
  return `own=${shellQuote(own)}
${socat} -u UNIX-CONNECT:"$own/lifeline" /dev/null & lifeline=$!
${socat} TCP-LISTEN:${RELAY.split(':')[1]},bind=127.0.0.1,fork,reuseaddr UNIX-CONNECT:"$own/proxy" 2>/dev/null &
${socat} -u /dev/null TCP:${RELAY},retry=500,interval=0.01 || exit 125
. "$own/environment"
export ${line([...proxies, ...direct])} PATH="$PATH:$own/bin"
if [ "$1" = /bin/bash ] && [ ! -x /bin/bash ]; then shift; set -- /bin/sh "$@"; fi
{ "$@"; echo $? >"$own/code"; kill $lifeline; } &
wait $lifeline 2>/dev/null
code=137; [ ! -s "$own/code" ] || read -r code <"$own/code"
exit "$code"
`
}

/** The container has no network but the proxy's socket, and no file of this machine's but the confinement's places. */
export async function inContainer(
  command: string[],
  confinement: Confinement,
  { engine, container, socat, cli }: Outfit,
): Promise<Confined> {
  const own = join(confinement.scratch, 'c')
  for (const folder of ['bin', 'empty']) mkdirSync(join(own, folder), { recursive: true })
  const mounts = mountsFor(confinement, join(own, 'empty'))
  const relay = await lend(socat, `${OURS}/socat`)
  const lent = [...relay.files]
  if (confinement.door) {
    const node = await lend(process.execPath, `${OURS}/node`)
    const bundles = `${OURS}/dist/main`
    lent.push(...node.files, [bundles, dirname(cli)], [`${OURS}/package.json`, join(cli, '../../../package.json')])
    const start = line([...node.command, `${bundles}/cli.js`])
    writeFileSync(join(own, 'bin/countersign'), `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${start} "$@"\n`, {
      mode: 0o755,
    })
  }
  for (const [inside, outside] of lent) mounts.set(inside, { outside })
  writeFileSync(join(own, 'entry'), entry(own, relay, confinement))

  const proxy = createProxy({ ...confinement, doorInside: RELAY })
  let held: Socket | undefined
  const lifeline = createServer((socket) => {
    held = socket.on('error', () => {}).resume()
    lifeline.close()
  })
  await Promise.all([
    once(proxy.server.listen(join(own, 'proxy')), 'listening'),
    once(lifeline.listen(join(own, 'lifeline')), 'listening'),
  ])

  const name = `countersign-${randomBytes(7).toString('hex')}`
  const flags = [
    '--rm',
    `--name=${name}`,
    '--pull=never',
    '--log-driver=none',
    '--stop-timeout=0',
    '--entrypoint=/bin/sh',
    '--network=none',
    '--read-only',
    '--tmpfs=/tmp',
    '--cap-drop=ALL',
    `--user=${engine.user}`,
    // With labels, SELinux would deny the mounts unless the owner's own files were relabelled.
    '--security-opt=no-new-privileges',
    '--security-opt=label=disable',
    ...limitFlags(engine, container),
    ...[...mounts].map(mountFlag),
  ]
  const engineLine = line([
    '/usr/bin/env',
    '-i',
    ...Object.entries(engine.env).map((pair) => pair.join('=')),
    engine.program,
  ])
  // The program's environment goes by file: the engine needs the owner's, and a token must stay off command lines.
  const start = `unset PATH; export -p >${shellQuote(join(own, 'environment'))}; exec ${engineLine} run --workdir="$PWD" "$@"`
  return {
    command: ['/bin/sh', '-c', start, 'countersign', ...flags, container.image, join(own, 'entry'), ...command],
    door: confinement.door && `http://${RELAY}`,
    close() {
      proxy.close()
      lifeline.close()
      if (held?.readableEnded) return
      held?.destroy()
      // It was cut short, and may have been made but never started.
      const removing = spawn(engine.program, ['rm', '--force', name], {
        env: engine.env,
        stdio: 'ignore',
        detached: true,
      })
      removing.on('error', () => {}).unref()
    },
  }
}
