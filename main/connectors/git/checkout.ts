// A repository's files in a folder that roles work in. The folder has no .git, so nothing in it can make git run a
// program, and the office reads and writes each file with the role's rights. The mirror remembers what the folder was given.
import { hash } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { locate, readAs } from '../../office/files/access.ts'
import { change } from '../../office/files/record.ts'
import { filesUnder } from '../../office/files/walk.ts'
import { slashed } from '../../office/folder.ts'
import { Refusal } from '../../office/refusal.ts'
import type { Actor, Call } from '../../office/tools/tool.ts'
import { listSome } from '../../office/wording.ts'
import type { Mirror } from './mirror.ts'
import { commitOnto, contentsOf, differences, entryFor, treeOf, type Changes, type Entry, type Tree } from './trees.ts'

const LARGEST_FILE = 50 << 20
const LARGEST_COMMIT = 200 << 20
const MOST_TOLD = 50
const OFFICE = 'Countersign <office@countersign.invalid>'
const LEFT_ALONE =
  /(?:^|\/)(?:\.{1,2}|\.git|git~1|node_modules|\.countersign|\.DS_Store|Thumbs\.db)(?:\/|$)|[\p{Cc}\\\ufffd]/iu

/** Links, submodules and huge files stay in the repository as they are, and never reach the folder. */
function carried(tree: Tree): Tree {
  return new Map(
    tree
      .entries()
      .filter(([path, { mode, size }]) => mode.startsWith('100') && size <= LARGEST_FILE && !LEFT_ALONE.test(path)),
  )
}

export function mainBranch(tips: Map<string, string>): string {
  return ['main', 'master'].find((name) => tips.has(name)) ?? [...tips.keys()][0] ?? 'main'
}

function refFor(actor: Actor, folder: string): string {
  return `refs/checkouts/${hash('sha256', actor.office.folder.show(locate(actor, folder, 'read')))}`
}

/** What the office last put in the folder, as a commit. Nothing, if the folder is not one of its checkouts. */
async function givenTo(actor: Actor, mirror: Mirror, folder: string): Promise<string | undefined> {
  return (await mirror.git(['for-each-ref', '--format=%(objectname)', refFor(actor, folder)])).trim() || undefined
}

/** Only the files that differ from what was `given` keep their bytes. */
async function filesIn(actor: Actor, folder: string, given: Tree): Promise<Tree> {
  const root = locate(actor, folder, 'read')
  const tree: Tree = new Map()
  let held = 0
  for (const file of existsSync(root) ? await filesUnder(actor, root) : []) {
    const path = slashed(relative(root, file))
    if (LEFT_ALONE.test(path)) continue
    const known = given.get(path)
    const entry = entryFor(readAs(actor, file), known?.mode)
    tree.set(path, known?.id === entry.id ? known : entry)
    if (known?.id !== entry.id && (held += entry.size) > LARGEST_COMMIT)
      throw new Refusal(`${folder} has more than ${LARGEST_COMMIT >> 20} MB of new files, which is the limit.`)
    await setImmediate()
  }
  return tree
}

/** Clones or updates. A file that has changed at both ends keeps the role's version, unless it is among `discard`. */
export async function updateFolder(
  call: Call,
  mirror: Mirror,
  folder: string,
  wanted: string | undefined,
  discard: string[],
): Promise<object> {
  const { office, role, job, run } = call
  const root = locate(call, folder, 'write')
  if (existsSync(join(root, '.git'))) throw new Refusal(`${folder} is a clone of its own. Name another folder.`)
  const tips = await mirror.update()
  const branch = wanted ?? mainBranch(tips)
  const tip = tips.get(branch)
  if (!tip)
    throw new Refusal(`The repository has no branch ${branch}. It has: ${listSome([...tips.keys()], 20) || 'none'}.`)
  const [given, theirs] = [
    carried(await treeOf(mirror, await givenTo(call, mirror, folder))),
    carried(await treeOf(mirror, tip)),
  ]
  const ours = await filesIn(call, folder, given)
  const {
    take = [],
    own = [],
    clash = [],
  } = Object.groupBy(differences(ours, theirs), ([path, entry]) => {
    const [was, mine] = [given.get(path)?.id, ours.get(path)?.id]
    if (!mine || mine === was || discard.includes(path)) return 'take'
    return entry?.id === was ? 'own' : 'clash'
  })
  const put = async (path: string, bytes: Buffer | null): Promise<void> => {
    run?.ended.signal.throwIfAborted()
    const place = join(root, path)
    if (locate(call, place, 'write') !== place) throw new Refusal(`${path} cannot be written: a link leads elsewhere.`)
    // The repository's files are nobody's result, so any role of the project may change them.
    change(office, place, bytes, { actor: role.id, job: job.id, run: run?.id, maker: null })
    await setImmediate()
  }
  for (const [path, entry] of take) if (!entry) await put(path, null)
  for await (const [path, bytes] of contentsOf(
    mirror,
    take.filter((one): one is [string, Entry] => !!one[1]),
  ))
    await put(path, bytes)
  const behind: Changes = new Map(clash.map(([path]) => [path, given.get(path)]))
  await commitOnto(mirror, tip, behind, OFFICE, 'Checkout', refFor(call, folder))
  const told = (some: [string, unknown][]): string[] => some.slice(0, MOST_TOLD).map(([path]) => path)
  return {
    branch,
    files: theirs.size,
    updated: take.length,
    unpushed: told(own),
    ...(clash.length > 0 && {
      conflicts: told(clash),
      note: 'These changed at both ends. Read yours, discard it, and make your change again.',
    }),
  }
}

/** Git decides, in a scratch folder that holds nothing but the ignore files. */
async function ignoredAmong(
  actor: Actor,
  mirror: Mirror,
  folder: string,
  all: Tree,
  paths: string[],
): Promise<string[]> {
  const lists = [...all.keys()].filter((path) => /(?:^|\/)\.gitignore$/.test(path))
  if (lists.length === 0 || paths.length === 0) return []
  using scratch = mkdtempDisposableSync(join(tmpdir(), 'countersign-ignore-'))
  for (const path of lists) {
    mkdirSync(dirname(join(scratch.path, path)), { recursive: true })
    writeFileSync(join(scratch.path, path), readAs(actor, join(folder, path)))
  }
  // It fails if none is ignored, so it is also asked about one that always is.
  writeFileSync(join(scratch.path, '.gitignore'), '\n/.countersign\n', { flag: 'a' })
  const asked = Buffer.from(['.countersign', ...paths].map((path) => `./${path}`).join('\0'))
  const found = await mirror.git(
    ['-C', scratch.path, '--work-tree=.', 'check-ignore', '--no-index', '-z', '--stdin'],
    asked,
  )
  return found.split('\0').map((path) => path.slice('./'.length))
}

/** The changes from `given`, as a commit on `tip`, which may have moved on in other files. */
async function carryOver(
  mirror: Mirror,
  given: Tree,
  changes: Changes,
  tip: string | undefined,
  author: string,
  message: string,
): Promise<string> {
  const theirs = await treeOf(mirror, tip)
  const fresh: Changes = new Map(changes.entries().filter(([path, entry]) => theirs.get(path)?.id !== entry?.id))
  if (fresh.size === 0) throw new Refusal('The folder has no change that the repository lacks.')
  const clashes = [...fresh.keys()].filter((path) => theirs.get(path)?.id !== given.get(path)?.id)
  if (clashes.length > 0)
    throw new Refusal(
      `Someone else has changed ${listSome(clashes)} meanwhile. It needs git_update, and the change made again.`,
    )
  return commitOnto(mirror, tip, fresh, author, message)
}

export async function commitFolder(
  actor: Actor,
  mirror: Mirror,
  folder: string,
  tip: string | undefined,
  author: string,
  message: string,
): Promise<string> {
  const base = await givenTo(actor, mirror, folder)
  if (!base)
    throw new Refusal(`${folder} is not a folder that git_update made. For a clone of your own, leave message out.`)
  const given = carried(await treeOf(mirror, base))
  const ours = await filesIn(actor, folder, given)
  const changes = differences(given, ours)
  const added = [...changes.keys()].filter((path) => !given.has(path))
  for (const path of await ignoredAmong(actor, mirror, folder, ours, added)) changes.delete(path)
  return carryOver(mirror, given, changes, tip, author, message)
}

async function changesOf(mirror: Mirror, commit: string): Promise<[Tree, Changes]> {
  const before = await treeOf(mirror, `${commit}^`)
  return [before, differences(before, await treeOf(mirror, commit))]
}

/** The very changes that the owner saw, on a branch that has moved on. */
export async function commitAgain(
  mirror: Mirror,
  commit: string,
  tip: string | undefined,
  author: string,
  message: string,
): Promise<string> {
  return carryOver(mirror, ...(await changesOf(mirror, commit)), tip, author, message)
}

/** What went out is no longer a change in the folder. */
export async function notePushed(actor: Actor, mirror: Mirror, folder: string, commit: string): Promise<void> {
  const [, changes] = await changesOf(mirror, commit)
  await commitOnto(mirror, await givenTo(actor, mirror, folder), changes, OFFICE, 'Pushed', refFor(actor, folder))
}
