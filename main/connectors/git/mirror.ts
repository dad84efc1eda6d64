import { execFile } from 'node:child_process'
import { hash } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { devNull } from 'node:os'
import { join } from 'node:path'
import type { Access } from '../../office/connections/connector.ts'
import type { Office } from '../../office/office.ts'
import { codeOf, Refusal } from '../../office/refusal.ts'
import { inheritedEnvironment } from '../../office/runs/environment.ts'
import { shorten } from '../../office/wording.ts'
import type { Settings } from './settings.ts'

const TIME_LIMIT_MS = 300_000
const LARGEST_OUTPUT = 64 << 20

const turns = new Map<string, Promise<unknown>>()

/** The office's own bare copy of a repository. No role can write to it, so git may run here outside a sandbox. */
export class Mirror {
  readonly #office: Office
  readonly #url: string
  readonly #path: string
  readonly #credentials: string | undefined

  constructor(office: Office, url: string, credentials?: string) {
    this.#office = office
    this.#url = url
    this.#path = join(office.folder.vault, 'git', hash('sha256', url).slice(0, 24))
    this.#credentials = credentials
  }

  static of({ office, settings: { url, user = 'x-access-token' }, secret }: Access<Settings>): Mirror {
    return new Mirror(office, url, secret && Buffer.from(`${user}:${secret}`).toString('base64'))
  }

  git(args: string[], input?: Buffer, encoding: BufferEncoding = 'utf8'): Promise<string> {
    // The owner's own settings bring their keys and certificates. These keep them from changing what is pushed.
    const config = Object.entries({
      'core.hooksPath': devNull,
      'core.quotePath': 'false',
      'gc.auto': '0',
      'maintenance.auto': 'false',
      'http.followRedirects': 'false',
      ...(this.#credentials && {
        'http.extraHeader': `Authorization: Basic ${this.#credentials}`,
        'credential.helper': '',
      }),
    }).flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ])
    const env = {
      ...inheritedEnvironment(this.#office),
      ...(Object.fromEntries(config) as Record<string, string>),
      GIT_CONFIG_COUNT: String(config.length / 2),
      GIT_DIR: this.#path,
      GIT_TERMINAL_PROMPT: '0',
      SSH_AUTH_SOCK: this.#office.env.SSH_AUTH_SOCK,
      LC_ALL: 'C',
    }
    mkdirSync(this.#path, { recursive: true })
    const options = {
      env,
      encoding,
      cwd: this.#path,
      signal: this.#office.closing,
      timeout: TIME_LIMIT_MS,
      maxBuffer: LARGEST_OUTPUT,
    }
    return new Promise((resolve, reject) => {
      const child = execFile('git', args, options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout)
        const cause = codeOf(error) === 'ENOENT' ? 'it is not installed' : stderr.replaceAll(/^hint:.*\n/gm, '').trim()
        reject(new Refusal(`git ${args[0]} failed: ${shorten(cause || error.message, 600)}`))
      })
      child.stdin?.on('error', () => {}).end(input)
    })
  }

  /** Brings the copy up to date, and gives the commit at the tip of each branch. */
  update(): Promise<Map<string, string>> {
    const work = async (): Promise<Map<string, string>> => {
      await this.git(['init', '--quiet', '--bare', '--template='])
      await this.git(['fetch', '--quiet', '--prune', '--no-tags', '--', this.#url, '+refs/heads/*:refs/heads/*'])
      const lines = await this.git(['for-each-ref', '--format=%(refname:strip=2) %(objectname)', 'refs/heads'])
      return new Map(
        lines
          .split('\n')
          .filter(Boolean)
          .map((line) => line.split(' ') as [string, string]),
      )
    }
    // Two fetches at once would fight over the same refs.
    const turn = (turns.get(this.#path) ?? Promise.resolve()).then(work, work)
    turns.set(this.#path, turn)
    return turn
  }

  /** Whether a commit is among those that lead up to another. */
  async leadsTo(commit: string, tip: string | undefined): Promise<boolean> {
    if (!tip) return false
    return this.git(['merge-base', '--is-ancestor', commit, tip]).then(
      () => true,
      () => false,
    )
  }

  async push(commit: string, branch: string): Promise<void> {
    const only = ['--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no']
    await this.git(['push', ...only, '--', this.#url, `${commit}:refs/heads/${branch}`])
  }
}
