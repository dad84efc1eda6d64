// Reads and writes the mirror's trees as data, with no working tree.
import { createHash, randomUUID } from 'node:crypto'
import type { Mirror } from './mirror.ts'

const BYTES_AT_ONCE = 8 << 20

export interface Entry {
  mode: string
  id: string
  size: number
  /** For one that the mirror does not have yet. */
  bytes?: Buffer
}

export type Tree = Map<string, Entry>
/** By path. No entry means that the file is removed. */
export type Changes = Map<string, Entry | undefined>

export function entryFor(bytes: Buffer, mode = '100644'): Entry {
  return {
    mode,
    id: createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex'),
    size: bytes.length,
    bytes,
  }
}

export async function treeOf(mirror: Mirror, commit: string | undefined): Promise<Tree> {
  const listing = commit ? await mirror.git(['ls-tree', '-r', '-l', '-z', commit]) : ''
  const lines = listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)\0/g)
  return new Map(lines.map(([, mode = '', id = '', size, path = '']) => [path, { mode, id, size: Number(size) }]))
}

export function differences(from: Tree, to: Tree): Changes {
  const paths = new Set([...from.keys(), ...to.keys()]).values()
  return new Map(paths.filter((path) => from.get(path)?.id !== to.get(path)?.id).map((path) => [path, to.get(path)]))
}

export async function* contentsOf(mirror: Mirror, files: [string, Entry][]): AsyncGenerator<[string, Buffer]> {
  let total = 0
  for (const some of Map.groupBy(files, ([, { size }]) => Math.floor((total += size + 60) / BYTES_AT_ONCE)).values()) {
    const output = await mirror.git(
      ['cat-file', '--batch'],
      Buffer.from(some.map(([, { id }]) => `${id}\n`).join('')),
      'latin1',
    )
    let at = 0
    for (const [path, { size }] of some) {
      at = output.indexOf('\n', at) + 1
      yield [path, Buffer.from(output.slice(at, at + size), 'latin1')]
      at += size + 1
    }
  }
}

/** `author` is a name and an address in angle brackets. */
export async function commitOnto(
  mirror: Mirror,
  parent: string | undefined,
  changes: Changes,
  author: string,
  message: string,
  ref = `refs/proposed/${randomUUID()}`,
): Promise<string> {
  const data = (bytes: Buffer): Buffer[] => [Buffer.from(`data ${bytes.length}\n`), bytes, Buffer.from('\n')]
  const stream = [
    `commit ${ref}\nmark :1\ncommitter ${author} ${Math.floor(Date.now() / 1000)} +0000\n`,
    ...data(Buffer.from(`${message}\n`)),
    parent ? `from ${parent}\n` : '',
    ...[...changes].flatMap(([path, entry]): (string | Buffer)[] => {
      const quoted = JSON.stringify(path)
      if (!entry) return [`D ${quoted}\n`]
      return entry.bytes
        ? [`M ${entry.mode} inline ${quoted}\n`, ...data(entry.bytes)]
        : [`M ${entry.mode} ${entry.id} ${quoted}\n`]
    }),
    '\nget-mark :1\n',
  ]
  return (
    await mirror.git(['fast-import', '--quiet', '--force'], Buffer.concat(stream.map((one) => Buffer.from(one))))
  ).trim()
}
