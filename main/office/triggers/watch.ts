import { statSync, watch, type FSWatcher } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { AGAIN_MS, alarm } from '../alarm.ts'
import { awayOf } from '../away/state.ts'
import type { Office } from '../office.ts'
import { messageOf } from '../refusal.ts'
import { settingsOf } from '../settings/settings.ts'
import { fire, freeAt, isAtWork, noteTrouble } from './fire.ts'
import { takeNewFiles } from './folders.ts'
import { findTrigger, listTriggers, nextAtOf, type Trigger } from './triggers.ts'

/** Changes in a folder come in bursts. */
const GATHER_MS = 100

/** How long a folder that has gone, such as on a drive that is not plugged in, is left before the next try. */
const FOLDER_RETRY_MS = 300_000

/** Starts the jobs of schedules and folders. With no trigger it keeps no timer and watches nothing. */
export function watchTriggers(office: Office): void {
  const folders = new Map<string, { watcher: FSWatcher; identity: string }>()
  /** A schedule is due, and waits for its last job to finish. */
  let heldUp = false
  let turn = Promise.resolve()
  let asked = false

  const look = (): void => {
    if (asked) return
    asked = true
    turn = turn
      .then(() => setTimeout(GATHER_MS, undefined, { ref: false }))
      .then(lookNow)
      .catch((error: unknown) => {
        if (!office.closing.aborted) console.error(`Triggers stopped short: ${messageOf(error)}`)
        aimAt(Date.now() + AGAIN_MS)
      })
  }
  const aimAt = alarm(office, look)

  const lookNow = async (): Promise<void> => {
    asked = heldUp = false
    const held = awayOf(office)?.triggers ?? []
    const triggers = settingsOf(office).paused
      ? []
      : listTriggers(office).filter(({ id, spec }) => spec.enabled && !held.includes(id))
    const wanted = new Set(triggers.flatMap(({ spec: { when } }) => (when.kind === 'folder' ? when.path : [])))
    for (const path of folders.keys()) if (!wanted.has(path)) unwatch(path)
    let next = Infinity
    for (const trigger of triggers) next = Math.min(next, await attend(trigger))
    aimAt(next)
  }
  const unwatch = (path: string): void => {
    folders.get(path)?.watcher.close()
    folders.delete(path)
  }
  /** A watcher stays with its folder when that is moved or removed, and hears nothing of a new one in its place. */
  const keepWatching = (path: string): void => {
    const { ino, birthtimeMs } = statSync(path)
    const identity = `${ino} ${birthtimeMs}`
    if (folders.get(path)?.identity === identity) return
    unwatch(path)
    folders.set(path, { watcher: watch(path, look).on('error', look), identity })
  }

  /** Returns when the trigger next needs a look. */
  const attend = async (trigger: Trigger): Promise<number> => {
    const { when } = trigger.spec
    if (when.kind === 'schedule') return keepSchedule(trigger)
    if (when.kind === 'webhook') return Infinity
    try {
      keepWatching(when.path)
      return takeNewFiles(office, trigger, when.path)
    } catch (error) {
      unwatch(when.path)
      noteTrouble(office, trigger, error)
      return Date.now() + FOLDER_RETRY_MS
    }
  }

  const keepSchedule = async ({ id, spec, nextAt }: Trigger): Promise<number> => {
    if (Date.parse(nextAt ?? '') > Date.now()) return Date.parse(nextAt ?? '')
    const following = await nextAtOf(spec)
    const trigger = findTrigger(office, id)
    // If the owner has changed it meanwhile, another look is on its way.
    if (!trigger?.spec.enabled || trigger.nextAt !== nextAt) return Infinity
    const waiting = isAtWork(office, id)
    heldUp ||= waiting
    const free = waiting ? Infinity : freeAt(office, trigger)
    if (free > Date.now()) return free
    office.store.transaction(() => {
      // Counted from now, so that however many times were missed, there is one catch-up.
      office.store.update('triggers', id, { nextAt: following })
      try {
        fire(office, trigger)
      } catch (error) {
        noteTrouble(office, trigger, error)
      }
    })
    return Date.parse(following ?? '')
  }

  office.store.watch(
    (tables) =>
      (tables.has('triggers') || tables.has('settings') || (heldUp && (tables.has('jobs') || tables.has('farJobs')))) &&
      look(),
  )
  office.closing.addEventListener('abort', () => [...folders.keys()].forEach(unwatch))
  look()
}
