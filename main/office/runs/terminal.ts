import { spawn, type IPty } from 'node-pty'
import { signal } from './processes.ts'

/** Between asking a run to stop and killing it. */
const GRACE_MS = 700

export interface Exit {
  code: number
  signal: number
}

/** A run's program under a pseudo-terminal. Its output is for people to watch; the office depends on none of it. */
export class Terminal {
  readonly pid: number
  readonly exited: Promise<Exit>
  readonly #pty: IPty
  #killer: NodeJS.Timeout | undefined

  constructor(
    [file = '', ...args]: string[],
    cwd: string,
    env: Record<string, string>,
    onOutput: (text: string) => void,
  ) {
    this.#pty = spawn(file, args, { name: 'xterm-256color', cols: 100, rows: 30, cwd, env })
    this.pid = this.#pty.pid
    this.#pty.onData(onOutput)
    this.exited = new Promise((resolve) => {
      this.#pty.onExit(({ exitCode, signal = 0 }) => {
        clearTimeout(this.#killer)
        resolve({ code: exitCode, signal })
      })
    })
  }

  stop(): void {
    if (this.#killer) return
    if (process.platform === 'win32') return this.#pty.kill()
    // Just after the fork, the process has no group of its own yet.
    const send = (name: NodeJS.Signals): void => [-this.pid, this.pid].forEach((target) => signal(target, name))
    send('SIGTERM')
    this.#killer = setTimeout(() => send('SIGKILL'), GRACE_MS)
  }
}
