import { distance } from 'fastest-levenshtein'
import type { Warning } from '../../office/approvals/action.ts'
import { hasReached, knownDestinations } from '../../office/approvals/destinations.ts'
import type { Office } from '../../office/office.ts'
import { listSome } from '../../office/wording.ts'

/** "rn" for "m" takes two changes. In a short address, two make another person. */
function resembles(a: string, b: string): boolean {
  return a !== b && Math.abs(a.length - b.length) <= 2 && distance(a, b) <= (a.length > 15 ? 2 : 1)
}

/** `writers` are those whose mail this one answers, and so are no strangers. */
export function recipientWarnings(office: Office, recipients: string[], writers: string[]): Warning[] {
  const strangers = recipients.filter((address) => !hasReached(office, 'email.send', address))
  const known = strangers.length > 0 ? [...knownDestinations(office, 'email.send'), ...writers] : []
  const lookAlikes = strangers.flatMap((address): Warning[] => {
    const twin = known.find((other) => resembles(address, other))
    const text = `${address} is nearly, but not, ${twin}.`
    return twin ? [{ kind: 'look-alike', label: 'Look-alike address', text }] : []
  })
  const fresh = strangers.filter((address) => !writers.includes(address))
  const text = `This is the office's first message to ${listSome(fresh, 5)}. Check the spelling.`
  return [...lookAlikes, ...(fresh.length > 0 ? [{ kind: 'new-recipient' as const, label: 'New address', text }] : [])]
}
