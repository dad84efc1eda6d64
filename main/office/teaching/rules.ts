// What the owner has taught a role. No tool writes here, so no agent can add, change or drop a rule.
import { z } from 'zod'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { roleNamed, titleOf } from '../roles/roles.ts'
import { newId, now } from '../store/store.ts'

/** All of them are in every request of the role. */
const MOST_RULES = 50

const phrase = z.string().trim().max(200).optional()

export const ruleSchema = z.strictObject({
  role: z.string().min(1).max(200),
  text: z.string().trim().min(1).max(500),
  /** Words that every proposal must contain, and words that none may. */
  must: phrase,
  never: phrase,
})

export interface Rule {
  id: string
  role: string
  text: string
  must: string | null
  never: string | null
  /** How often the role has made the mistake since it was told. */
  repeats: number
  at: string
}

export function rulesOf({ store }: Office, role: string): Rule[] {
  return store.all(
    'SELECT *, (SELECT count(*) FROM repeats WHERE rule = rules.id) AS repeats FROM rules WHERE role = ? ORDER BY rowid',
    role,
  )
}

/** As the role and its reviewer read it. */
export function ruleLine({ text, must, never }: Rule): string {
  return [text, must && `(Every proposal must contain “${must}”.)`, never && `(No proposal may contain “${never}”.)`]
    .filter(Boolean)
    .join(' ')
}

export function plainWords(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replaceAll(/[‘’]/g, "'")
    .replaceAll(/\s+/g, ' ')
}

/** Teaching a role what it has been taught already counts as a repeat of the mistake. */
export function addRule(office: Office, { role: name, text, must, never }: z.infer<typeof ruleSchema>): string {
  const role = roleNamed(office, name)
  const rules = rulesOf(office, role.id)
  const tests = { must: must || null, never: never || null }
  const known = rules.find((rule) => plainWords(rule.text) === plainWords(text))
  if (!known && rules.length >= MOST_RULES)
    throw new Refusal(`${role.title} has ${MOST_RULES} rules, which is the limit. Remove one first.`)
  const all = [...rules, tests]
  const clash = all.find(
    (one) => one.must && all.some((other) => other.never && plainWords(one.must ?? '') === plainWords(other.never)),
  )
  if (clash)
    throw new Refusal(`“${clash.must}” would be both required and forbidden, so ${role.title} could propose nothing.`)
  const id = known?.id ?? newId('rule')
  office.store.transaction(() => {
    if (known) {
      office.store.update('rules', id, { must: tests.must ?? known.must, never: tests.never ?? known.never })
      return countRepeat(office, id, newId('told'), 'owner')
    }
    office.store.insert('rules', { id, role: role.id, text, ...tests, at: now() })
    log(office, { actor: 'owner', kind: 'rule', text: `Gave ${role.title} a rule: ${text}`, detail: tests })
  })
  return id
}

function getRule({ store }: Office, id: string): Omit<Rule, 'repeats'> {
  const rule = store.get<Rule>('SELECT * FROM rules WHERE id = ?', id)
  if (!rule) throw new Refusal(`There is no rule ${id}. "countersign rule list ROLE" shows them.`)
  return rule
}

export function removeRule(office: Office, id: string): void {
  const { role, text } = getRule(office, id)
  office.store.transaction(() => {
    office.store.run('DELETE FROM rules WHERE id = ?', id)
    log(office, { actor: 'owner', kind: 'rule', text: `Took a rule from ${titleOf(office, role)}: ${text}` })
  })
}

/** One occasion counts once, whoever notices it and however often. */
export function countRepeat(office: Office, id: string, occasion: string, noticedBy: string): void {
  const { role, text } = getRule(office, id)
  office.store.transaction(() => {
    if (office.store.run('INSERT OR IGNORE INTO repeats (rule, occasion) VALUES (?, ?)', id, occasion))
      log(office, { actor: noticedBy, kind: 'rule', text: `${titleOf(office, role)} broke a rule: ${text}` })
  })
}
