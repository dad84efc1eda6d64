import { randomBytes } from 'node:crypto'
import { statSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { z } from 'zod'
import { realPathOf } from '../files/access.ts'
import { isWithin } from '../folder.ts'
import { jobTitle } from '../jobs/jobs.ts'
import { requestOf } from '../letters/briefs.ts'
import { briefSchema } from '../letters/letter.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { roleNamed } from '../roles/roles.ts'
import { newId } from '../store/store.ts'
import { forgetFiles, rememberFiles } from './seen.ts'

const timezone = z.string().refine((name) => {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }))
  } catch {
    return false
  }
}, 'must be a time zone such as Europe/Berlin')

export const triggerSchema = z.strictObject({
  role: z.string().min(1).max(200),
  brief: briefSchema,
  when: z.discriminatedUnion('kind', [
    /** With no time zone it follows this computer's, also when the owner travels. */
    z.strictObject({ kind: z.literal('schedule'), schedule: z.string().max(200), timezone: timezone.optional() }),
    z.strictObject({ kind: z.literal('webhook') }),
    z.strictObject({ kind: z.literal('folder'), path: z.string().max(4096).refine(isAbsolute, 'must be a full path') }),
  ]),
  /** The most jobs that it may start within an hour. */
  perHour: z.int().min(1).max(3600).default(60),
  enabled: z.boolean().default(true),
})

export type TriggerSpec = z.infer<typeof triggerSchema>

/** A saved brief that starts by itself. */
export interface Trigger {
  id: string
  spec: TriggerSpec
  /** For a schedule. A time in the past means that it is due, however many times it was missed. */
  nextAt: string | null
  /** Why it could not start its job, the last time that it tried. */
  trouble: string | null
}

export function listTriggers({ store }: Office): Trigger[] {
  return store.all('SELECT * FROM triggers ORDER BY rowid')
}

export function findTrigger({ store }: Office, id: string): Trigger | undefined {
  return store.get('SELECT * FROM triggers WHERE id = ?', id)
}

export function getTrigger(office: Office, id: string): Trigger {
  const trigger = findTrigger(office, id)
  if (!trigger) throw new Refusal(`There is no trigger ${id}. "countersign trigger list" shows them.`)
  return trigger
}

export function triggerTitle({ spec }: Pick<Trigger, 'spec'>): string {
  return jobTitle({ request: spec.brief })
}

export function webhookSecret(office: Office, id: string): string | undefined {
  return office.secrets.get(`trigger ${id}`)
}

export function ensureWebhookSecret({ secrets }: Office, id: string): void {
  if (!secrets.has(`trigger ${id}`)) secrets.set(`trigger ${id}`, randomBytes(24).toString('hex'))
}

export async function nextAtOf({ when }: Pick<TriggerSpec, 'when'>, after = new Date()): Promise<string | null> {
  if (when.kind !== 'schedule') return null
  const { nextTime } = await import('./schedule.ts')
  return nextTime(
    when.schedule,
    when.timezone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
    after,
  ).toISOString()
}

function admitFolder({ folder }: Office, given: string): string {
  const path = realPathOf(given)
  if (isWithin(folder.vault, path)) throw new Refusal(`${given} is part of the office's store, which no role may read.`)
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new Refusal(`There is no folder ${given}. Make it first.`)
  return path
}

/** Adds a trigger, or with `id` replaces one. Files that are in its folder already, or came while it was off, start nothing. */
export async function saveTrigger(office: Office, given: TriggerSpec, id?: string): Promise<string> {
  const nextAt = await nextAtOf(given)
  const before = id ? getTrigger(office, id).spec : undefined
  const role = roleNamed(office, given.role)
  requestOf(office, role, given.brief)
  const when =
    given.when.kind === 'folder' && given.enabled
      ? { ...given.when, path: admitFolder(office, given.when.path) }
      : given.when
  const spec = { ...given, role: role.id, when }
  const saved = id ?? newId('trigger')
  office.store.transaction(() => {
    if (before) office.store.update('triggers', saved, { spec, nextAt, trouble: null })
    else office.store.insert('triggers', { id: saved, spec, nextAt })
    const watchedBefore = before?.enabled && JSON.stringify(before.when) === JSON.stringify(when)
    if (when.kind === 'folder' && spec.enabled && !watchedBefore) rememberFiles(office, saved, when.path)
    if (when.kind === 'webhook') ensureWebhookSecret(office, saved)
    log(office, {
      actor: 'owner',
      kind: 'trigger',
      text: `${before ? 'Changed' : 'Added'} the trigger “${triggerTitle({ spec })}”`,
      detail: spec,
    })
  })
  return saved
}

export function removeTrigger(office: Office, id: string): void {
  const trigger = getTrigger(office, id)
  office.store.transaction(() => {
    office.store.run('DELETE FROM triggers WHERE id = ?', id)
    office.store.run('DELETE FROM firings WHERE trigger = ?', id)
    forgetFiles(office, id)
    office.secrets.set(`trigger ${id}`, undefined)
    log(office, { actor: 'owner', kind: 'trigger', text: `Removed the trigger “${triggerTitle(trigger)}”` })
  })
}
