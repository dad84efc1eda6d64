import { parse, stringify } from 'yaml'
import { messageOf, Refusal } from '../refusal.ts'

type Fields = Record<string, unknown>

/** Fields that people fill with prose and do not quote. Any other must be valid YAML, since it may hold a restriction. */
const PROSE = new Set(['name', 'title', 'description', 'delivers', 'goal', 'format', 'limits', 'tools', 'model'])

/** An example conversation that has spilled out of a description. */
const SPILL = /^(?:user|assistant|context|commentary|examples?)$/i

const BLOCK = /^---+[ \t]*\n(.*?)^---+[ \t]*$/ms

/** YAML's parser takes time that grows with the square of the number of fields. */
const LONGEST_BLOCK = 100_000

function plain(name: string): string {
  return name.toLowerCase().replaceAll(/[-_\s]/g, '')
}

/** The spelling in `known` that a field's name matches, so that `reports_to` is not lost. */
export function spelling(name: string, known: string[]): string {
  return known.find((one) => plain(one) === plain(name)) ?? name
}

/** Splits Markdown into the fields of its leading `---` block and the rest. Empty fields are left out. */
export function readFrontMatter(text: string, known: string[]): { fields?: Fields; body: string } {
  const clean = text.replaceAll(/\r\n?/g, '\n').trimStart()
  const startsField = (line: string): boolean => known.includes(spelling(line.split(':', 1)[0] ?? '', known))
  const block = BLOCK.exec(clean)
  if (!block) {
    if (clean.startsWith('---') && startsField(clean.split('\n', 2)[1] ?? ''))
      throw new Refusal('Its "---" block is not closed. Put a line with "---" below the last field.')
    return { body: clean.trim() }
  }
  const above = clean.slice(0, block.index)
  // Text copied from a web page has no-break spaces, with which a rule would match nothing.
  const inside = (block[1] ?? '').replaceAll('\u00a0', ' ')
  // A heading or a note may stand above the block. Further down, it is a ruled-off passage or an example.
  const titled = above.trim().split('\n').length <= 3 && !above.includes('```') && startsField(inside.trimStart())
  if (above && !titled) return { body: clean.trim() }
  if (inside.length > LONGEST_BLOCK)
    throw new Refusal('Its "---" block is longer than 100,000 characters. Move the long text below it.')
  const entries = entriesOf(inside, known).map(([name, value]) => [spelling(name, known), value] as const)
  const twice = [...Map.groupBy(entries, ([name]) => name)].find(
    ([name, all]) => all.length > 1 && known.includes(name),
  )
  if (twice) throw new Refusal(`Its "---" block gives "${twice[0]}" twice. Keep one.`)
  return {
    fields: Object.fromEntries(entries.filter(([, value]) => value !== null)),
    body: (above + clean.slice(block.index + block[0].length).trimStart()).trim(),
  }
}

function strictEntries(yaml: string): [string, unknown][] {
  let parsed: unknown
  try {
    // A pretty error reads its whole line again, and one line can hold thousands of errors.
    parsed = parse(yaml, { logLevel: 'error', prettyErrors: false }) ?? {}
  } catch (error) {
    const cause = messageOf(error).split('\n', 1)[0]
    throw new Refusal(`Its "---" block cannot be read at "${yaml.trim().split('\n', 1)[0]?.slice(0, 60)}": ${cause}.`)
  }
  if (typeof parsed !== 'object' || Array.isArray(parsed))
    throw new Refusal('Its "---" block must hold "field: value" lines.')
  return Object.entries(parsed ?? {})
}

/** One agent file in twelve is not valid YAML, and Claude Code's users keep it all the same. Those are read field by field. */
function entriesOf(block: string, known: string[]): [string, unknown][] {
  const isKnown = (name: string): boolean => known.includes(spelling(name, known))
  const spills = (name: string): boolean => SPILL.test(name) && !isKnown(name)
  try {
    const entries = strictEntries(block)
    if (!entries.some(([name]) => spills(name))) return entries
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
  }
  const fields: { name: string; lines: string[] }[] = []
  for (const line of block.split('\n')) {
    const [, name, value = ''] = /^(\w[\w -]{0,40}?) ?:(?!\/\/)\s*(.*)$/.exec(line) ?? []
    const last = fields.at(-1)
    if (name && (isKnown(name) || !last || (/^[a-z]\S*$/.test(name) && !spills(name))))
      fields.push({ name, lines: [value] })
    else if (last) last.lines.push(line.replace(/^\t+/, (indent) => '  '.repeat(indent.length)))
    else if (!/^\s*(?:#|$)/.test(line)) return strictEntries(block)
  }
  return fields.map(({ name, lines }) => {
    const text = lines.join('\n')
    try {
      const [entry, ...more] = strictEntries(`${name}: ${text}`)
      if (entry && more.length === 0) return entry
      throw new Refusal(`In its "---" block, "${more[0]?.[0]}" is no field. Indent it if it belongs to "${name}".`)
    } catch (error) {
      if (isKnown(name) && !PROSE.has(spelling(name, known))) throw error
      return [name, text.trim().replace(/^(["'])(.*)\1$/s, '$2')]
    }
  })
}

export function writeFrontMatter(fields: object, body: string): string {
  return `---\n${stringify(fields, { lineWidth: 0 })}---\n${body}\n`
}
