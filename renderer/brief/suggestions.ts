import type { Brief } from '../office/views.ts'

type Check = NonNullable<Brief['checks']>[number]

const CHANGE = /\b(?:change|replace|swap)\b[^"“]*["“]([^"“”]+)["”]\s+(?:to|with|by|into|for)\s+["“]([^"“”]+)["”]/i
const ADDRESS = /https?:\/\/[^\s"“”]*[^\s"“”.,;:!?)]/
const FILE = /\b(?:write|create|save|draft|make)\b[^.\n]*?(?<![\w/.:])([\w/-]+\.(?:md|txt|csv|html|json))\b/gi

/** The checks that a goal's own words call for. `site` is the address to offer if the goal names none. */
export function suggestedChecks(goal: string, site?: string): { name: string; check: Check }[] {
  const [, absent, replacedBy] = CHANGE.exec(goal) ?? []
  const address = ADDRESS.exec(goal)?.[0] ?? site
  const paths = [...new Set([...goal.matchAll(FILE)].flatMap(([, path]) => path ?? []))]
  const suggestions: { name: string; check: Check }[] = []
  if (absent && replacedBy) {
    const wholeSite = !ADDRESS.test(goal) || /\b(?:everywhere|every page|all pages|whole site)\b/i.test(goal)
    const check: Check = { kind: 'url', urls: address ? [address] : [], wholeSite, absent, replacedBy }
    suggestions.push({ name: `“${absent}” is gone from ${wholeSite ? 'every page' : 'the page'}`, check })
  }
  if (paths.length > 0) suggestions.push({ name: `${paths.join(', ')} is there`, check: { kind: 'file', paths } })
  return suggestions
}
