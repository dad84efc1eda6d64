import { basename, dirname, join } from 'node:path'

/** This file runs as main/places.ts in tests, and from dist/main/ once built. */
const above = dirname(import.meta.dirname)
const root = basename(above) === 'dist' ? dirname(above) : above

export const screens = join(root, 'dist', 'renderer')

/** The sandbox library's one native program, which main/build.ts copies. */
export const seccompHelper = join(root, 'dist', 'main', 'seccomp', process.arch, 'apply-seccomp')

/** One of the programs that main/build.ts makes. */
export function bundle(name: string): string {
  return join(root, 'dist', 'main', `${name}.js`)
}

/** A library's WebAssembly, which main/build.ts copies. */
export function wasm(name: string): string {
  return join(root, 'dist', 'main', `${name}.wasm`)
}

export function resource(name: string): string {
  return join(root, 'resources', name)
}
