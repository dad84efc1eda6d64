import type { Brief } from '../letters/letter.ts'
import type { Office } from '../office.ts'
import { listRoles, roleNamed, titleOf, type Role } from '../roles/roles.ts'
import { listSome } from '../wording.ts'
import { openJobWithGoal } from './handovers.ts'

const FEWEST_WORDS = 6
const CLEAN_HANDOVERS = 2

export interface Advice {
  /** The part of the brief that it is about. */
  about: 'goal' | 'format' | 'same-goal' | 'parallel'
  text: string
  job?: string
}

/** What the owner should know before sending a brief. None of it stops them. */
export function adviceOn(office: Office, to: string, brief: Brief): Advice[] {
  const role = roleNamed(office, to)
  const goal = brief.goal.trim()
  const first = openJobWithGoal(office, goal)
  const words = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(goal.slice(0, 500))].filter(
    (piece) => piece.isWordLike,
  )
  const untried = brief.parallel ? untriedColleagues(office, role) : []
  const advice: (Advice | false | undefined)[] = [
    first && {
      about: 'same-goal',
      job: first.id,
      text: `${titleOf(office, first.role)} already has an open job with this goal.`,
    },
    words.length < FEWEST_WORDS &&
      !brief.context?.length && {
        about: 'goal',
        text: `What exactly should ${role.title} do, and for whom? It knows only what you write here.`,
      },
    !brief.format &&
      !brief.checks?.length && { about: 'format', text: 'What should come back: a list, a draft, changed pages?' },
    untried.length > 0 && {
      about: 'parallel',
      text: `Better one after another for now: handovers from ${role.title} to ${listSome(untried, 3)} have not yet run cleanly twice.`,
    },
  ]
  return advice.filter((one) => one !== false && one !== undefined)
}

/** Those that the role leads or has handed work to, or else everyone, with whom a handover has not gone well twice. */
function untriedColleagues(office: Office, role: Role): string[] {
  const record = office.store.all<{ role: string; clean: number }>(
    `SELECT child.role, sum(child.state = 'done' AND child.needsOwner = 0 AND NOT EXISTS (
         SELECT 1 FROM runs WHERE job = child.id AND outcome != 'clean') AND NOT EXISTS (
         SELECT 1 FROM events WHERE job = child.id AND event ->> 'kind' = 'returned')) AS clean
     FROM (SELECT id FROM jobs WHERE role = ? ORDER BY seq DESC LIMIT 500) AS own JOIN jobs AS child ON child.parent = own.id
     WHERE child.kind = 'work' GROUP BY child.role`,
    role.id,
  )
  const others = listRoles(office).filter((other) => other.id !== role.id && other.duty !== 'overview')
  const likely = others.filter((other) => other.reportsTo === role.id || record.some((one) => one.role === other.id))
  return (likely.length > 0 ? likely : others)
    .filter((other) => (record.find((one) => one.role === other.id)?.clean ?? 0) < CLEAN_HANDOVERS)
    .map((other) => other.title)
}
