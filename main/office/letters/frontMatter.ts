import { parse, stringify } from 'yaml'
import { messageOf, Refusal } from '../refusal.ts'

/**
 * Splits Markdown into the fields of its leading `---` block and the rest. Empty fields are left out, and a field's
 * name takes the spelling of the one in `known` that it matches, so that `reports_to` is not lost.
 */
export function readFrontMatter(text: string, known: string[]): { fields?: Record<string, unknown>; body: string } {
  const clean = text.replaceAll(/\r\n?/g, '\n').trimStart()
  const block = /^---[ \t]*\n(.*?)^---[ \t]*$/ms.exec(clean)
  if (block?.index !== 0) return { body: clean.trim() }
  let parsed: unknown
  try {
    parsed = parse(block[1] ?? '', { logLevel: 'error' }) ?? {}
  } catch (error) {
    throw new Refusal(`Its "---" block is not valid YAML: ${messageOf(error).split('\n', 1)[0]}`)
  }
  if (typeof parsed !== 'object' || Array.isArray(parsed))
    throw new Refusal('Its "---" block must hold "field: value" lines.')
  const plain = (name: string): string => name.toLowerCase().replaceAll(/[-_\s]/g, '')
  const entries = Object.entries(parsed ?? {})
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [known.find((one) => plain(one) === plain(name)) ?? name, value] as const)
  return { fields: Object.fromEntries(entries), body: clean.slice(block[0].length).trim() }
}

export function writeFrontMatter(fields: object, body: string): string {
  return `---\n${stringify(fields, { lineWidth: 0 })}---\n${body}\n`
}
