import { closeSync, constants, existsSync, openSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Office } from '../office.ts'

/** An office is known by the first line of its log, wherever its folder is. */
function witnessFile({ store, witnesses }: Office): string {
  return join(witnesses, store.get<{ hash: string }>('SELECT hash FROM log ORDER BY seq LIMIT 1')?.hash ?? 'none')
}

/** Notes the log's latest line outside the office's folder, where a backup of that folder does not reach. */
export function witnessLog(office: Office): void {
  const line = office.store.get<{ seq: number; hash: string }>('SELECT seq, hash FROM log ORDER BY seq DESC LIMIT 1')
  try {
    mkdirSync(office.witnesses, { recursive: true, mode: 0o700 })
    // Written over in place, at one length: emptying a file first makes some file systems wait for the disk.
    const fd = openSync(witnessFile(office), constants.O_WRONLY | constants.O_CREAT)
    writeFileSync(fd, `${String(line?.seq).padStart(16, '0')} ${line?.hash}`)
    closeSync(fd)
  } catch (error) {
    // A home that cannot be written must not stop a signed send. The office's own backups are still recognised.
    console.error(error)
  }
}

/** Whether this is one of the office's backups, or any other copy that lacks a signature which has been given since. */
export function isRestored(office: Office): boolean {
  if (office.store.number('SELECT * FROM pragma_application_id')) return true
  const file = witnessFile(office)
  const [, seq, hash] = /^(\d+) (\w{64})$/.exec(existsSync(file) ? readFileSync(file, 'utf8') : '') ?? []
  return (
    seq !== undefined && !office.store.number('SELECT count(*) FROM log WHERE seq = ? AND hash = ?', Number(seq), hash)
  )
}
