import { create } from 'zustand'
import { client, type Outputs } from '../office/api.ts'
import type { Brief, Draft } from '../office/views.ts'
import { readBase64 } from '../ui/files.ts'

type Trigger = Outputs['triggers']['list'][number]

/** What starts a brief that is saved as a trigger. It has an `id` if that trigger is being changed. */
export type Occasion = Pick<Trigger['spec'], 'when'> & { id?: string; perHour?: number; enabled?: boolean }

export type Writing = { draft: string; brief: Brief; role: string | undefined; occasion?: Occasion }

/** The brief that is open in the dialog. */
export const useWriting = create<Writing | null>(() => null)

/** Opens the dialog, and starts nothing. */
export function writeBrief(role?: string, draft?: Pick<Draft, 'brief'> & { id?: string }) {
  useWriting.setState({ role, draft: draft?.id ?? crypto.randomUUID(), brief: draft?.brief ?? { goal: '' } }, true)
}

export function writeTrigger(trigger?: Trigger) {
  const { role, brief = { goal: '' }, ...rest } = trigger?.spec ?? {}
  const occasion = { when: { kind: 'schedule', schedule: 'every weekday at 8' } as const, ...rest, id: trigger?.id }
  useWriting.setState({ role, draft: crypto.randomUUID(), brief, occasion }, true)
}

/** A Markdown file that is written as a brief becomes one. Any other files become the context of a new one. */
export async function briefFromFiles(files: File[]): Promise<Brief> {
  const [first] = files
  if (files.length === 1 && first && /\.md$/i.test(first.name) && (await first.slice(0, 8).text()).startsWith('---')) {
    const brief = await client.drafts.read.mutate({ text: await first.text() }).catch(() => undefined)
    if (brief) return brief
  }
  return { goal: '', context: await linksTo(files) }
}

const LARGEST_COPY = 20_000_000

/** A window knows where a file lies. A browser does not, so there the office keeps a copy. */
export function linksTo(files: File[]) {
  return Promise.all(
    files.map(async (file) => {
      const path = window.desktop?.pathForFile(file)
      if (path) return path
      if (file.size > LARGEST_COPY)
        throw new Error(`${file.name} is larger than 20 MB. Type its path under Context links instead.`)
      return client.drafts.attach.mutate({ name: file.name, base64: await readBase64(file) })
    }),
  )
}
