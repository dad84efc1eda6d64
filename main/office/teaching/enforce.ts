import { actionKindOf, type Frozen } from '../approvals/action.ts'
import { changesIn, type Preview } from '../approvals/preview.ts'
import { Refusal } from '../refusal.ts'
import type { Actor } from '../tools/tool.ts'
import { listSome } from '../wording.ts'
import { countRepeat, plainWords, ruleLine, rulesOf } from './rules.ts'

/** What the role wrote. The customer's own mail, and the lines of a page that stay, are not its words. */
function wordsIn(preview: Preview): string {
  const valuesIn = (value: unknown): unknown[] =>
    value && typeof value === 'object' ? Object.values(value).flatMap(valuesIn) : [value]
  if (preview.kind === 'email' || preview.kind === 'mailing') return `${preview.subject}\n${preview.text}`
  if (preview.kind !== 'files' && preview.kind !== 'commits') return valuesIn({ ...preview, kind: '' }).join('\n')
  return changesIn(preview)
    .flatMap(({ lines = [] }) => lines.flatMap((line) => (line.change === 'added' ? line.text : [])))
    .join('\n')
}

/** As whole words, so that "cheap" is not found in "Cheapside", nor "€20" in "€200". */
function contains(words: string, phrase: string): boolean {
  const wanted = plainWords(phrase)
  const joins = (a = '', b = ''): boolean => /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]{2}$/u.test(a + b)
  for (let at = words.indexOf(wanted); at >= 0; at = words.indexOf(wanted, at + 1))
    if (!joins(words[at - 1], wanted[0]) && !joins(wanted.at(-1), words[at + wanted.length])) return true
  return false
}

/** Refuses a proposal that fails a test of its role's rules, before a reviewer or the owner spends time on it. */
export async function enforceRules({ office, role, job }: Actor, frozen: Frozen): Promise<void> {
  const rules = rulesOf(office, role.id).filter(({ must, never }) => must || never)
  if (rules.length === 0 || frozen.action.kind === 'tool.call') return
  const preview = await actionKindOf(office, frozen.action.kind).preview(frozen, office)
  const parts = (preview.kind === 'batch' ? preview.items : [{ id: '', preview }]).map((part) => ({
    id: part.id,
    words: plainWords(wordsIn(part.preview)),
  }))
  const broken = rules.flatMap((rule) => {
    const failing = parts.filter(
      ({ words }) => (rule.must && !contains(words, rule.must)) || (rule.never && contains(words, rule.never)),
    )
    if (failing.length === 0) return []
    countRepeat(office, rule.id, `${job.id} ${job.wakeUps}`, 'office')
    return `${
      preview.kind === 'batch'
        ? `Item ${listSome(
            failing.map(({ id }) => id),
            100,
          )}: `
        : ''
    }${ruleLine(rule)}`
  })
  if (broken.length > 0)
    throw new Refusal(
      `It was not proposed, because it breaks the owner's rules. Correct it and propose again.\n${broken.join('\n')}`,
    )
}
