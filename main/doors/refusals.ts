import { log } from '../office/log/log.ts'
import type { Office } from '../office/office.ts'
import { shorten } from '../office/wording.ts'

const MOST_PER_MINUTE = 30

/** Logs who was turned away at a door, but not so often that knocking could fill the disk. */
export function refusalLog(office: Office, door: string): (why: string, token?: string) => void {
  let minute = 0
  let logged = 0
  return (why, token = '') => {
    const thisMinute = Math.floor(Date.now() / 60_000)
    if (thisMinute !== minute) [minute, logged] = [thisMinute, 0]
    if (++logged > MOST_PER_MINUTE || office.closing.aborted) return
    const run = office.runs.byToken(token)
    const text = `Refused at the ${door}: ${shorten(why, 200)}`
    try {
      log(office, { actor: run?.role ?? 'office', kind: 'refused', text, job: run?.job })
    } catch (error) {
      // While the disk is full, a knock must not bring the office down.
      console.error(text, error)
    }
  }
}

export function bearerOf(authorization: string | undefined): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1]
}
