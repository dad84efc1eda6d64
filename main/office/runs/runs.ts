import { randomBytes } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { recordingRun } from '../files/programs.ts'
import { nextInTurn } from '../files/turns.ts'
import { breakChain, exceededByRun } from '../jobs/breakers.ts'
import { getJob, jobTitle, type Job } from '../jobs/jobs.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { messageOf, Refusal } from '../refusal.ts'
import { roleNamed } from '../roles/roles.ts'
import { settingsOf } from '../settings/settings.ts'
import { newId, now } from '../store/store.ts'
import { brief } from './briefing.ts'
import { furnish } from './environment.ts'
import { endingOf, settleRun, type Ending } from './outcome.ts'
import { clearAway, scratchOf, Watchdog } from './processes.ts'
import type { Run } from './run.ts'
import { runtimeOf } from './runtime.ts'
import { Terminal } from './terminal.ts'

const DEFAULT_RUN_MINUTES = 30

/** How long a run that has reported may take to exit. */
const EXIT_GRACE_MS = 5000

interface Live {
  run: Run
  terminal?: Terminal
  /** Set when the office ends the run. */
  ending?: Ending
  timer?: NodeJS.Timeout
}

export function outputFile({ folder }: Office, run: string): string {
  return join(folder.vault, 'output', `${run}.txt`)
}

/** The one scheduler. After each commit that touches a job it ends the runs that should not go on, and starts those that may. */
export class Runs {
  /** Emits each piece of terminal output under its job's id. */
  readonly output = new EventEmitter<Record<string, [text: string]>>().setMaxListeners(0)
  readonly #office: Office
  readonly #live = new Map<string, Live>()
  readonly #working = new Set<Promise<void>>()
  readonly #watchdog: Watchdog
  #pass: NodeJS.Immediate | undefined
  #closing = false

  constructor(office: Office) {
    this.#office = office
    this.#watchdog = new Watchdog(office.reaper)
  }

  open(): void {
    this.#office.store.watch(
      (tables) => ['jobs', 'settings', 'runs', 'approvals'].some((table) => tables.has(table)) && this.#soon(),
    )
    this.#soon()
  }

  async close(): Promise<void> {
    this.#closing = true
    clearImmediate(this.#pass)
    for (const live of this.#live.values()) this.#end(live, { kind: 'interrupted' })
    await Promise.all(this.#working)
    this.#watchdog.dismiss()
  }

  byToken(token: string): Run | undefined {
    return this.#live.get(token)?.run
  }

  /** What the job's present run has printed, if it has one. */
  outputOf(job: string): string | undefined {
    return [...this.#live.values()].find(({ run }) => run.job === job)?.terminal?.output
  }

  expectExit(run: Run): void {
    const live = this.#live.get(run.token)
    if (live) this.#endAfter(live, EXIT_GRACE_MS, { kind: 'clean' })
  }

  /** Ends a run from outside, such as when its budget is spent. */
  end(run: Run, ending: Ending): void {
    const live = this.#live.get(run.token)
    if (live) this.#end(live, ending)
  }

  #soon(): void {
    if (this.#closing) return
    this.#pass ??= setImmediate(() => {
      this.#pass = undefined
      this.#dispatch()
    })
  }

  #dispatch(): void {
    const office = this.#office
    const { paused, maxRuns } = settingsOf(office)
    const busy = new Map<string, number>()
    const running = new Set<string>()
    const working = new Set(
      office.store.all<{ id: string }>(`SELECT id FROM jobs WHERE state = 'working'`).map(({ id }) => id),
    )
    for (const live of this.#live.values()) {
      if (paused || !working.has(live.run.job)) this.#end(live, { kind: 'interrupted' })
      busy.set(live.run.role, (busy.get(live.run.role) ?? 0) + 1)
      running.add(live.run.job)
    }
    // The oldest queued job of each role, so that this does not grow with the queue.
    const heads = office.store.all<{ id: string; role: string; parallel: number | null }>(
      `SELECT jobs.id, role, file ->> 'parallel' AS parallel FROM roles
       CROSS JOIN jobs ON jobs.seq = (SELECT min(seq) FROM jobs WHERE state = 'queued' AND role = roles.id) ORDER BY jobs.seq`,
    )
    for (const { id, role, parallel } of paused ? [] : heads) {
      if (this.#live.size >= maxRuns) break
      if ((busy.get(role) ?? 0) >= (parallel ?? 1) || running.has(id)) continue
      const job = nextInTurn(office, getJob(office, id))
      if (job) this.#start(job)
    }
    if (this.#live.size === 0) this.#watchdog.dismiss()
  }

  #start(job: Job): void {
    const office = this.#office
    if (job.state !== 'queued') return
    const exceeded = exceededByRun(office, job)
    if (exceeded) return breakChain(office, job.chain, exceeded)
    const token = randomBytes(24).toString('base64url')
    const run: Run = {
      id: newId('run'),
      job: job.id,
      role: job.role,
      token,
      startedAt: Date.now(),
      lastEvent: 0,
      notes: [],
      ended: new AbortController(),
    }
    office.store.bookkeeping(() => {
      office.store.insert('runs', { id: run.id, job: job.id, startedAt: now() })
      office.store.update('jobs', job.id, { state: 'working', reason: null, runs: job.runs + 1 })
      office.store.run('UPDATE chains SET runs = runs + 1 WHERE id = ?', job.chain)
      log(office, {
        actor: job.role,
        kind: 'run',
        text: `${job.runs === 0 ? 'Started' : 'Resumed'}: ${jobTitle(job)}`,
        job: job.id,
      })
    })
    const live: Live = { run }
    this.#live.set(token, live)
    const work = this.#attend(live, job).finally(() => this.#working.delete(work))
    this.#working.add(work)
  }

  /** A run from its launch to its end. */
  async #attend(live: Live, job: Job): Promise<void> {
    const { run } = live
    const ending = await this.#recorded(live, job).catch((error: unknown): Ending => {
      return { kind: 'trouble', text: messageOf(error), remedy: error instanceof Refusal ? 'fail' : 'retry' }
    })
    this.#live.delete(run.token)
    this.#guard()
    settleRun(this.#office, run, ending)
  }

  /** The run holds its paths until what it changed is on record. */
  async #recorded(live: Live, job: Job): Promise<Ending> {
    const { run } = live
    const office = this.#office
    return recordingRun({ office, role: roleNamed(office, job.role), job, run }, () =>
      this.#launch(live, job).finally(() => {
        clearTimeout(live.timer)
        run.ended.abort()
        return clearAway(run.id, live.terminal?.pid)
      }),
    )
  }

  async #launch(live: Live, job: Job): Promise<Ending> {
    const office = this.#office
    const { run } = live
    const role = roleNamed(office, job.role)
    const scratch = scratchOf(run.id)
    const cwd = office.folder.role(role.id, 'work')
    mkdirSync(scratch, { mode: 0o700 })
    mkdirSync(cwd, { recursive: true })
    const briefing = await brief({ office, role, job }, run)
    const { command, env } = await runtimeOf(office, role).launch({ office, role, job, run, briefing, scratch })
    if (live.ending) return live.ending
    const onOutput = (text: string): void => void this.output.emit(job.id, text)
    const terminal = (live.terminal = new Terminal(
      command,
      cwd,
      { ...furnish(office, run, briefing, scratch), ...env },
      onOutput,
    ))
    this.#guard()
    const minutes = role.budget.runMinutes ?? DEFAULT_RUN_MINUTES
    const text = `It reached its time limit of ${minutes} minutes. Raise runMinutes in ${role.title}'s personnel file, or split the job.`
    this.#endAfter(live, minutes * 60_000, { kind: 'trouble', remedy: 'fail', text })

    const exit = await terminal.exited
    const output = office.secrets.redact(terminal.output)
    if (output) writeFileSync(outputFile(office, run.id), output)
    return live.ending ?? run.trouble ?? endingOf(exit, output)
  }

  #endAfter(live: Live, ms: number, ending: Ending): void {
    clearTimeout(live.timer)
    live.timer = setTimeout(() => this.#end(live, ending), ms)
  }

  #end(live: Live, ending: Ending): void {
    live.ending ??= ending
    live.run.ended.abort()
    live.terminal?.stop()
  }

  #guard(): void {
    this.#watchdog.guard(
      [...this.#live.values()].flatMap(({ run, terminal }) => (terminal ? { id: run.id, pid: terminal.pid } : [])),
    )
  }
}
