// What the office knows by itself about what went out, whatever a report says.
import type { Job } from '../jobs/jobs.ts'
import type { Office } from '../office.ts'
import { listRoles } from '../roles/roles.ts'
import type { Witness } from './coverage/covers.ts'

const SENDING = /\b(?:sent|e-?mailed|mailed|published|posted|deployed|pushed|uploaded)\b/i
const NOT_YET =
  /\b(?:not|nothing|never|no|none|be|being|ready|once|when|until|before|after|if|unless|without)\b|n['’]t\b/i
/** "Acme's list, published in 2025" and "the customer sent" are not what the role did. */
const BY_THE_ROLE =
  /(?:^|[,:] |\b(?:i|we|and|then|also|now|just|successfully|have|has|was|were|is|are|been)\s|['’]ve\s)$/i

export function witnessesOf(actionKind: string): Witness[] {
  if (actionKind === 'tool.call') return []
  if (actionKind.startsWith('link.')) return ['receipt']
  if (actionKind.startsWith('email.')) return ['receipt', 'mailed']
  if (actionKind === 'git.push') return ['receipt', 'pushed', 'published']
  return actionKind === 'http.request' || actionKind === 'mcp.call' ? ['receipt'] : ['receipt', 'published']
}

/** The chain's actions that went out, newest first. */
export function receiptsOf({ store }: Office, job: Job): { kind: string; sentAt: string }[] {
  return store.all(
    `SELECT coalesce(frozen ->> '$.action.actions[0].kind', frozen ->> '$.action.kind') AS kind,
       approvals.endedAt AS sentAt
     FROM jobs JOIN waits ON waits.job = jobs.id JOIN approvals ON approvals.id = waits.subject
     WHERE chain = ? AND +approvals.state = 'sent' AND frozen ->> '$.action.kind' != 'tool.call' ORDER BY sentAt DESC`,
    job.chain,
  )
}

/** The sentence of a report's summary that says something went out, when nothing in the chain did. */
export function unreceiptedSentence(office: Office, job: Job): string | undefined {
  const { summary = '', claims = [] } = job.report ?? {}
  // A claim that says so is judged in its own right.
  if (!SENDING.test(summary) || claims.some(({ text }) => SENDING.test(text ?? ''))) return undefined
  if (receiptsOf(office, job).length > 0) return undefined
  const insiders = ['you', 'the owner', ...listRoles(office).flatMap(({ id, title }) => [id, title.toLowerCase()])]
  return summary.split(/(?<=[.!?;])\s+|\n+/).find((sentence) => {
    const said = sentence.replace(/^[-*\s]+/, '').replaceAll(/["“][^"“”]*["”]/g, '“”')
    const verb = SENDING.exec(said)
    if (!verb) return false
    const [before, after] = [said.slice(0, verb.index), `${said.slice(verb.index + verb[0].length).toLowerCase()} `]
    const words = after.replaceAll(/[^\p{L}\p{N}@-]+/gu, ' ')
    const isInside = insiders.some(
      (one) => words.startsWith(` ${one} `) || words.includes(` to ${one} `) || words.includes(` to the ${one} `),
    )
    const isOthers = /^ (?:by|in \d{4}|back)\b/.test(words)
    return (
      !isInside &&
      !isOthers &&
      !NOT_YET.test(before) &&
      !/^ (?:nothing|no)\b/.test(words) &&
      (BY_THE_ROLE.test(before) || /^\W*$/.test(after))
    )
  })
}
