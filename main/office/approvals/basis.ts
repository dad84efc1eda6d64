import { hash } from 'node:crypto'
import { readAs } from '../files/access.ts'
import type { Actor } from '../tools/tool.ts'

/** The files that a proposal was worked out from, such as the sheet behind a reminder, each with its hash. */
export type Basis = Record<string, string>

export function basisOf(actor: Actor, paths: string[]): Basis {
  return Object.fromEntries(paths.map((path) => [path, hash('sha256', readAs(actor, path))]))
}

/** Why the proposal may be out of date, if it may. */
export function outdated(author: Actor, basis: Basis | null): string | undefined {
  const changed = Object.keys(basis ?? {}).find((path) => {
    try {
      return basisOf(author, [path])[path] !== basis?.[path]
    } catch {
      return true
    }
  })
  return changed && `${changed}, which it is based on, has changed since it was proposed.`
}
