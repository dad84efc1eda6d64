import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { promisify } from 'node:util'
import { findProgram } from '../office/runs/environment.ts'
import type { Sandbox } from '../office/shell/sandbox.ts'

/** The system's own sandbox. `seccomp` is the helper that keeps a program on Linux from the machine's Unix sockets. */
export function osSandbox(env: NodeJS.ProcessEnv, seccomp: string): Sandbox {
  const programs = (): { bwrap?: string | undefined; socat?: string | undefined } => ({
    bwrap: findProgram(env, 'bwrap'),
    socat: findProgram(env, 'socat'),
  })
  let works = process.platform === 'darwin'
  return {
    async problem() {
      if (works) return undefined
      if (process.platform !== 'linux' || !existsSync(seccomp))
        return 'Countersign has one for macOS, and for Linux on x64 and arm64. On Windows, run the office in WSL 2.'
      const { bwrap, socat } = programs()
      if (!bwrap || !socat) return 'Install bubblewrap and socat: sudo apt install bubblewrap socat'
      try {
        await promisify(execFile)(bwrap, [
          '--unshare-all',
          '--ro-bind',
          '/',
          '/',
          '--proc',
          '/proc',
          seccomp,
          '/bin/sh',
          '-c',
          ':',
        ])
      } catch (error) {
        const said = String((error as { stderr?: string }).stderr).trim()
        return `bubblewrap is installed but may not start (${said}). Allow unprivileged user namespaces; on Ubuntu: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`
      }
      works = true
      return undefined
    },
    async confine(command, confinement) {
      const { onLinux, onMac } = await import('./wrap.ts')
      return process.platform === 'darwin'
        ? onMac(command, confinement)
        : onLinux(command, confinement, { ...programs(), seccomp })
    },
  }
}
