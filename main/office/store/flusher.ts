import { closeSync, fdatasync, openSync } from 'node:fs'
import { promisify } from 'node:util'

/**
 * Syncs the write-ahead log off the main thread. That is all that `synchronous = FULL` adds to a commit. SQLite keeps
 * no lock on this file, so a second descriptor cannot release one.
 */
export class Flusher {
  readonly #path: string
  #fd: number | undefined
  #last: Promise<unknown> = Promise.resolve()
  #next: Promise<void> | undefined

  constructor(path: string) {
    this.#path = path
  }

  /** Resolves once all that was written before the call is on the disk. A sync that is under way may have missed it. */
  flush(): Promise<void> {
    const fd = (this.#fd ??= openSync(this.#path, 'r+'))
    if (this.#next) return this.#next
    const next = (this.#next = this.#last.then(() => {
      this.#next = undefined
      return promisify(fdatasync)(fd)
    }))
    this.#last = next.catch(() => {})
    return next
  }

  close(): void {
    const fd = this.#fd
    if (fd !== undefined) void this.#last.then(() => closeSync(fd))
  }
}
