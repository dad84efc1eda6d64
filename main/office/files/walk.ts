import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { Refusal } from '../refusal.ts'
import type { Actor } from '../tools/tool.ts'
import { locate, Missing } from './access.ts'

const MOST_FILES = 100_000

/** The plain files at or under a path, in order. Links are not followed, and git's and npm's own folders are left out. */
export async function filesUnder(actor: Actor, path: string): Promise<string[]> {
  const root = locate(actor, path, 'read')
  const stats = await stat(root).catch(() => undefined)
  if (!stats) throw new Missing(`There is no file or folder ${path}.`)
  if (!stats.isDirectory()) return [root]
  const files: string[] = []
  const folders = [root]
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const found = join(folder, entry.name)
      if (entry.isFile()) files.push(found)
      else if (entry.isDirectory() && !['.git', 'node_modules', '.countersign'].includes(entry.name))
        folders.push(found)
    }
    if (files.length + folders.length > MOST_FILES) {
      throw new Refusal(`${path} holds more than ${MOST_FILES.toLocaleString('en')} files. Name a folder inside it.`)
    }
  }
  return files.toSorted()
}
