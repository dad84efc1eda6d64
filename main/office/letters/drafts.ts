import { z } from 'zod'
import type { Office } from '../office.ts'
import { newId, now } from '../store/store.ts'
import { briefSchema } from './letter.ts'

/** A draft may still lack its goal. */
export const draftSchema = briefSchema.extend({ goal: z.string().max(50_000) })

export interface Draft {
  id: string
  brief: z.infer<typeof draftSchema>
  editedAt: string
}

export function listDrafts({ store }: Office): Draft[] {
  return store.all('SELECT * FROM drafts ORDER BY editedAt DESC, rowid DESC, rowid DESC')
}

export function saveDraft({ store }: Office, brief: Draft['brief'], id = newId('draft')): string {
  store.run('INSERT OR REPLACE INTO drafts (id, brief, editedAt) VALUES (?, ?, ?)', id, brief, now())
  return id
}

export function removeDraft({ store }: Office, id: string): void {
  store.run('DELETE FROM drafts WHERE id = ?', id)
}
