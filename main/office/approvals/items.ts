// Sending an action that is many: each item goes out at most once, and has its own receipt.
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { messageOf } from '../refusal.ts'
import { settingsOf } from '../settings/settings.ts'
import { now } from '../store/store.ts'
import { witnessLog } from '../store/witness.ts'
import { listSome } from '../wording.ts'
import {
  actionKindOf,
  hashOf,
  NotSent,
  Postponed,
  Withdrawn,
  type Frozen,
  type Item,
  type Receipt,
  type Sending,
} from './action.ts'
import { noteDestinations } from './destinations.ts'
import { accessFor, withTarget } from './freeze.ts'

/** So many failures in a row mean that the server is down or has had enough, and the rest would fare no better. */
const FAILURES_IN_A_ROW = 5

const closingDown = new WeakSet<Office>()

/** An office that is about to close begins no further item, so that it leaves none in doubt. */
export function beginNoMoreItems(office: Office): void {
  closingDown.add(office)
}

export function beginsItems(office: Office): boolean {
  return !closingDown.has(office)
}

export interface ItemRow {
  seq: number
  id: string
  title: string
  state: 'queued' | 'sending' | 'sent' | 'failed' | 'unknown' | 'skipped'
  note: string | null
  receipt: Receipt | null
  at: string | null
}

export function itemsOf(office: Office, frozen: Frozen): Item[] | undefined {
  return actionKindOf(office, frozen.action.kind).items?.(frozen)
}

export function itemRows({ store }: Office, approval: string): ItemRow[] {
  return store.all(
    'SELECT seq, id, title, state, note, receipt, at FROM items WHERE approval = ? ORDER BY seq',
    approval,
  )
}

/** With the signature. What an earlier signature sent, or may have, stays as it is. */
export function queueItems(office: Office, approval: string, frozen: Frozen): void {
  const items = itemsOf(office, frozen)
  if (!items) return
  office.store.run(`DELETE FROM items WHERE approval = ? AND state IN ('queued', 'failed', 'skipped')`, approval)
  const insert = `INSERT OR IGNORE INTO items (approval, id, title, state) VALUES (?, ?, ?, 'queued')`
  for (const { id, title } of items) office.store.run(insert, approval, id, title)
}

/** The time from which one more item keeps a connection within so many in a period. */
export function freeSlotAt({ store }: Office, connection: string, most: number, periodMs: number): number {
  const oldest = store.get<{ at: string }>(
    'SELECT at FROM items WHERE connection = ? ORDER BY at DESC LIMIT 1 OFFSET ?',
    connection,
    most - 1,
  )
  return oldest ? Date.parse(oldest.at) + periodMs : 0
}

/** Sends those that are still queued. After a postponement or a crash it is called again, and goes on. */
export async function sendItems(frozen: Frozen, sending: Sending<unknown>): Promise<Receipt> {
  const { office, approval } = sending
  const items = new Map(itemsOf(office, frozen)?.map((item) => [item.id, item]))
  const mark = (from: ItemRow['state'], to: ItemRow['state'], note: string): number =>
    office.store.run('UPDATE items SET state = ?, note = ? WHERE approval = ? AND state = ?', to, note, approval, from)
  mark('sending', 'unknown', 'The office was closed while it was sending.')
  const next = `SELECT * FROM items WHERE approval = ? AND state = 'queued' ORDER BY seq LIMIT 1`
  let failures = 0
  for (let row; (row = office.store.get<ItemRow>(next, approval));) {
    failures = (await sendItem(row, items.get(row.id) as Item, sending)) ? 0 : failures + 1
    office.closing.throwIfAborted()
    if (failures === FAILURES_IN_A_ROW) mark('queued', 'failed', `Not tried, after ${failures} failures in a row.`)
  }
  return receiptFor(office, approval)
}

/** Time has passed since the signature, in which the customer may have written again. */
async function prepare(item: Item, sending: Sending<unknown>): Promise<{ frozen: Frozen; own: Sending<unknown> }> {
  const { office } = sending
  const frozen = item.frozen()
  const own = { ...sending, ...accessFor(office, frozen.action) }
  const free = actionKindOf(office, frozen.action.kind).notBefore?.(own) ?? 0
  if (free > Date.now()) throw new Postponed(free, `It keeps within the sending limits of ${own.name}.`)
  if (hashOf(await withTarget(sending, frozen)) !== hashOf(frozen))
    throw new Error('Its destination or its thread changed after you signed.')
  return { frozen, own }
}

async function sendItem({ seq, title }: ItemRow, item: Item, sending: Sending<unknown>): Promise<boolean> {
  const { office, approval, job } = sending
  const { store, secrets, closing } = office
  const steps: (() => Promise<void>)[] = []
  let begun: Frozen | undefined
  const record = (state: ItemRow['state'], note?: string, receipt?: Receipt): void => {
    closing.throwIfAborted()
    // Lost to a power cut, it would only leave the item unknown.
    store.bookkeeping(() => {
      const kept = secrets.redact({ note, receipt })
      store.run('UPDATE items SET state = ?, note = ?, receipt = ? WHERE seq = ?', state, kept.note, kept.receipt, seq)
      if (begun && state !== 'failed') noteDestinations(office, approval, begun, receipt)
      const text = `${title}: ${note ?? receipt?.text}`
      log(office, { actor: 'office', kind: `item-${state}`, text, job: job.id, detail: { approval, item: item.id } })
    })
  }
  let receipt: Receipt
  try {
    const { frozen, own } = await prepare(item, sending)
    closing.throwIfAborted()
    if (!beginsItems(office)) throw new Postponed(Date.now(), 'The office was closed.')
    if (settingsOf(office).paused) throw new Postponed(Date.now(), 'Everyone is paused. It goes on when you resume.')
    // On disk before the send. It changes no row if the owner has stopped the rest in the meantime.
    const begin = `UPDATE items SET state = 'sending', connection = ?, at = ? WHERE seq = ? AND state = 'queued'`
    if (!store.run(begin, own.name, now(), seq)) return true
    // A copy of the office from before this item must not take up the rest again.
    witnessLog(office)
    begun = frozen
    receipt = await actionKindOf(office, frozen.action.kind).send(frozen, {
      ...own,
      approval: `${approval}.${seq}`,
      afterwards: (step) => void steps.push(step),
    })
  } catch (error) {
    if (error instanceof Postponed) throw error
    record(begun && !(error instanceof NotSent) ? 'unknown' : 'failed', messageOf(error))
    return false
  }
  record('sent', undefined, receipt)
  for (const step of steps) await step().catch((error: unknown) => record('sent', messageOf(error), receipt))
  return true
}

/** The receipt of the whole. It is refused as not sent only if certainly nothing went out. */
export function receiptFor(office: Office, approval: string): Receipt {
  const rows = itemRows(office, approval)
  const { sent = [], failed = [], unknown = [], skipped = [] } = Object.groupBy(rows, (row) => row.state)
  const short = sent.filter((row) => row.receipt?.partial)
  const name = (what: string, some: ItemRow[]): string[] =>
    some.length > 0
      ? [
          `${what}: ${listSome(
            some.map((row) => row.title),
            5,
          )}.`,
        ]
      : []
  if (sent.length + unknown.length === 0)
    throw failed[0] ? new NotSent(`None was sent. ${failed[0].note}`) : new Withdrawn(skipped[0]?.note ?? '')
  const text = [
    `${sent.length} of ${rows.length} went out.`,
    ...name('Not sent', failed),
    ...name('May or may not have arrived', unknown),
    ...name('Only in part', short),
    ...name('Left out', skipped),
  ].join(' ')
  const partial = failed.length + unknown.length + short.length > 0
  return {
    text,
    partial,
    items: Object.fromEntries(sent.flatMap(({ id, receipt }) => (receipt ? [[id, receipt]] : []))),
    ...(partial && { result: `${text} The owner can try those again, so do not propose them.` }),
  }
}
