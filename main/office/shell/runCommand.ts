import { spawn } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { baseOf } from '../files/access.ts'
import { recordingChanges } from '../files/programs.ts'
import { inheritedEnvironment, shellCommand } from '../runs/environment.ts'
import { clearAway, RUN_MARK, scratchOf } from '../runs/processes.ts'
import { newId } from '../store/store.ts'
import type { Actor, Call } from '../tools/tool.ts'
import { confine, ownFolders, type Allowance } from './confinement.ts'

export interface CommandOptions extends Pick<Allowance, 'signed' | 'readOnly' | 'readable' | 'writable'> {
  /** By default, where the job's relative paths start. */
  cwd?: string
  env?: Record<string, string>
  timeoutMs?: number
  mostCharacters?: number
  signal?: AbortSignal | undefined
}

export interface CommandResult {
  /** Null if it was killed. */
  code: number | null
  /** Standard output and error, as they came. Past the limit, the middle is left out. Secrets are not blotted out. */
  output: string
  stdout: string
  cut: boolean
  timedOut: boolean
}

/** Keeps the start and the end of a text of any length. */
class Ends {
  readonly #half: number
  #start = ''
  #end = ''
  #length = 0

  constructor(most: number) {
    this.#half = Math.ceil(most / 2)
  }

  add(text: string): void {
    const room = this.#half - this.#start.length
    this.#start += text.slice(0, room)
    this.#end += text.slice(room)
    if (this.#end.length > 2 * this.#half) this.#end = this.#end.slice(-this.#half)
    this.#length += text.length
  }

  get leftOut(): number {
    return Math.max(0, this.#length - 2 * this.#half)
  }

  get text(): string {
    const gap = this.leftOut > 0 ? `\n[${this.leftOut} characters left out]\n` : ''
    return (this.#start + gap + this.#end.slice(-this.#half)).toWellFormed()
  }
}

/**
 * Runs a shell line, or a program with its arguments, in the role's sandbox. It does not ask whether the role may use
 * `shell`. Where there is no sandbox it refuses, and says what to install.
 */
export function runCommand(
  actor: Call,
  command: string | string[],
  options: CommandOptions = {},
): Promise<CommandResult> {
  const run = (): Promise<CommandResult> => runConfined(actor, command, options)
  return options.readOnly ? run() : recordingChanges(actor, run)
}

async function runConfined(
  actor: Actor,
  command: string | string[],
  { cwd = baseOf(actor), env, timeoutMs = 120_000, mostCharacters = 30_000, signal, ...allowance }: CommandOptions,
): Promise<CommandResult> {
  const id = newId('shell')
  const scratch = scratchOf(id)
  mkdirSync(scratch, { mode: 0o700 })
  await using cleanUp = new AsyncDisposableStack()
  let pid: number | undefined
  cleanUp.defer(() => clearAway(id, pid))
  const words = typeof command === 'string' ? shellCommand(command) : command
  const confined = cleanUp.adopt(await confine(actor, words, { ...allowance, scratch }), (one) => one.close())

  const deadline = AbortSignal.timeout(timeoutMs)
  const stop = AbortSignal.any([deadline, actor.office.closing, ...(signal ? [signal] : [])])
  stop.throwIfAborted()
  const [file = '', ...args] = confined.command
  const child = spawn(file, args, {
    cwd,
    env: { ...inheritedEnvironment(actor.office), ...ownFolders(actor, scratch), ...env, [RUN_MARK]: id },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
  })
  pid = child.pid
  const [output, stdout] = [new Ends(mostCharacters), new Ends(mostCharacters)]
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.add(text), stdout.add(text)))
  child.stderr.setEncoding('utf8').on('data', (text: string) => output.add(text))
  const kill = (): void => {
    child.kill('SIGKILL')
    child.stdout.destroy()
    child.stderr.destroy()
  }
  stop.addEventListener('abort', kill)
  cleanUp.defer(() => stop.removeEventListener('abort', kill))
  const code = await new Promise<number | null>((resolve, reject) => child.on('close', resolve).on('error', reject))
  return { code, output: output.text, stdout: stdout.text, cut: output.leftOut > 0, timedOut: deadline.aborted }
}
