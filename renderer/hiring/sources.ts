import { create } from 'zustand'
import type { Source } from '../../main/office/roles/sources.ts'
import { chooseFiles, readBase64 } from '../ui/files.ts'
import { tell } from '../ui/Toasts.tsx'

const MOST_BYTES = 20_000_000
const MOST_FILES = 5000
const LEFT_OUT = /(?:^|\/)(?:\.git|node_modules|\.DS_Store)(?:\/|$)/

/** What the import dialog is open on. It is kept here because the first role that comes in ends the Welcome screen. */
export const useImporting = create<{ key: string; sources: Source[] } | null>(() => null)

type Named = { path: string; file: File }

function offer(reading: Promise<Source[]>) {
  reading.then(
    (sources) => sources.length > 0 && useImporting.setState({ key: crypto.randomUUID(), sources }, true),
    (error: Error) => tell(error.message, { failed: true }),
  )
}

/** A browser gives no paths, so the content goes along: of Markdown, and of all that lies beside a skill. */
async function sourcesOf(all: Named[]): Promise<Source[]> {
  const files = all.filter(({ path }) => !LEFT_OUT.test(path))
  const skills = files.flatMap(({ path }) => /^(.*)SKILL\.md$/i.exec(path)?.[1] ?? [])
  const matters = ({ path }: Named) =>
    /\.(?:md|markdown|txt)$/i.test(path) || skills.some((folder) => path.startsWith(folder))
  if (files.length > MOST_FILES || files.filter(matters).reduce((sum, { file }) => sum + file.size, 0) > MOST_BYTES)
    throw new Error('That is more than 5,000 files or 20 MB. Choose the folder that has the roles.')
  return Promise.all(
    files.map(async (one) => ({ path: one.path, base64: matters(one) ? await readBase64(one.file) : '' })),
  )
}

export function choosePersonnelFiles() {
  chooseFiles('.md,.markdown', (files) => offer(sourcesOf(files.map((file) => ({ path: file.name, file })))))
}

export function chooseFolderToImport() {
  if (window.desktop) return offer(window.desktop.chooseFolder().then((path) => (path ? [{ path }] : [])))
  const input = Object.assign(document.createElement('input'), { type: 'file', webkitdirectory: true })
  input.onchange = () =>
    offer(sourcesOf([...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath, file }))))
  input.click()
}

/** Call it during the drop: a moment later the browser takes the items back. */
export function importDropped(items: DataTransferItem[]) {
  const dropped = items.flatMap((item) => {
    const file = item.getAsFile()
    return file ? { file, entry: item.webkitGetAsEntry(), path: window.desktop?.pathForFile(file) } : []
  })
  const onDisk = dropped.flatMap(({ path }) => (path ? { path } : []))
  const inBrowser = dropped
    .filter(({ path }) => !path)
    .map(({ file, entry }) => (entry?.isDirectory ? filesUnder(entry) : Promise.resolve([{ path: file.name, file }])))
  offer(Promise.all(inBrowser).then(async (found) => [...onDisk, ...(await sourcesOf(found.flat()))]))
}

async function filesUnder(top: FileSystemEntry): Promise<Named[]> {
  const files: Named[] = []
  const entries = [top]
  for (const entry of entries) {
    if (LEFT_OUT.test(entry.name) || files.length > MOST_FILES) continue
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))
      files.push({ path: entry.fullPath.slice(1), file })
      continue
    }
    // A reader gives a hundred entries at a time.
    const reader = (entry as FileSystemDirectoryEntry).createReader()
    const more = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
    for (let some = await more(); some.length > 0; some = await more()) entries.push(...some)
  }
  return files
}
