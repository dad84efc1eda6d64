export type Level = 'free' | 'approval' | 'never'

/** The parts of a personnel file that say what a role may do. A rule is `ability` or `ability(pattern)`. */
export interface Grants {
  permissions: Record<Level, string[]>
  tools?: string[] | undefined
  disallowedTools?: string[] | undefined
}

export interface Attempt {
  /** A tool's name or an action's kind. */
  ability: string
  /** What it is aimed at, in each spelling that a pattern may use. */
  subjects?: string[]
  /** The level where no rule speaks. */
  otherwise: Level
}

const claudeCodeNames: Record<string, string[]> = {
  Read: ['read'],
  Write: ['write'],
  Edit: ['edit'],
  MultiEdit: ['edit'],
  Glob: ['search'],
  Grep: ['search'],
  LS: ['search'],
  Bash: ['shell'],
  WebFetch: ['fetch'],
  WebSearch: ['web_search'],
  Task: ['delegate'],
  Agent: ['delegate'],
}

/** A `tools` list chooses among these. Letters and proposals are how the office works, so it leaves them alone. */
const listable = new Set(Object.values(claudeCodeNames).flat())

export const RULE = /^([\w.-]+)(?:\((.+)\))?$/s

function patternsFor(rules: string[], ability: string): (string | undefined)[] {
  return rules.flatMap((rule) => {
    const [, name = '', pattern] = RULE.exec(rule.trim()) ?? []
    const abilities = Object.hasOwn(claudeCodeNames, name) ? claudeCodeNames[name] : [name.toLowerCase()]
    // Whoever may not write may not edit either: both change a file.
    const applies = abilities?.includes(ability) || (ability === 'edit' && name === 'write')
    // Claude Code also writes WebFetch(domain:example.com) and Bash(git push:*).
    const plain = ability === 'shell' ? pattern?.replace(/:\*$/, ' *') : pattern?.replace(/^domain:/, '')
    return applies ? [plain] : []
  })
}

/** The patterns of an ability's rules at one level. A bare rule counts as `*`. */
export function patternsAt({ permissions }: Grants, level: Level, ability: string): string[] {
  return patternsFor(permissions[level], ability).map((pattern) => pattern ?? '*')
}

/** `*` stands for any text, and a closing ` *` for nothing too, so `git push *` covers a bare `git push`. */
export function matches(pattern: string, subject: string): boolean {
  if (pattern.endsWith(' *') && matches(pattern.slice(0, -2), subject)) return true
  const [first = '', ...rest] = pattern.split('*')
  const last = rest.pop()
  if (last === undefined) return subject === first
  let from = first.length
  for (const piece of rest) {
    const at = subject.indexOf(piece, from)
    if (at < 0) return false
    from = at + piece.length
  }
  return subject.startsWith(first) && subject.endsWith(last) && from <= subject.length - last.length
}

/** Whether `tools` and `disallowedTools` leave the ability. As in Claude Code, a pattern in either stands for the whole tool. */
export function isListed({ tools, disallowedTools = [] }: Omit<Grants, 'permissions'>, ability: string): boolean {
  if (patternsFor(disallowedTools, ability).length > 0) return false
  return !tools || tools.includes('*') || !listable.has(ability) || patternsFor(tools, ability).length > 0
}

/**
 * Never wins, then approval, then free. One exception: a bare `approval: [shell]` sets the tool's default,
 * so that `free: [shell(npm test)]` beside it means something.
 */
export function levelOf(grants: Grants, { ability, subjects = [], otherwise }: Attempt): Level {
  if (!isListed(grants, ability)) return 'never'
  const rulesAt = (level: Level): { bare: boolean; aimed: boolean } => {
    const patterns = patternsFor(grants.permissions[level], ability)
    return {
      bare: patterns.some((pattern) => pattern === undefined || pattern === '*'),
      aimed: patterns.some((pattern) => pattern && pattern !== '*' && subjects.some((one) => matches(pattern, one))),
    }
  }
  const [never, approval, free] = [rulesAt('never'), rulesAt('approval'), rulesAt('free')]
  if (never.bare || never.aimed) return 'never'
  if (approval.aimed) return 'approval'
  if (free.aimed) return 'free'
  if (approval.bare) return 'approval'
  return free.bare ? 'free' : otherwise
}

/** Whether a rule names the subject outright, with no wildcard. */
export function isNamed({ permissions }: Grants, ability: string, subjects: string[]): boolean {
  return patternsFor([...permissions.free, ...permissions.approval], ability).some(
    (one) => one && subjects.includes(one),
  )
}

export function stricter(a: Level, b: Level): Level {
  return a === 'never' || b === 'free' ? a : b
}
