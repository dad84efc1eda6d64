import { workbookData } from '../../forecast/series/sheets.ts'
import type { Reading } from '../../office/documents/tasks.ts'
import { textOf, unpack } from '../package.ts'
import { Book, child, lettersOf } from './book.ts'

const UNCALCULATED = '#UNCALCULATED'

const WITHOUT_RESULT =
  /(?:<\/(?:\w+:)?f>|<(?:\w+:)?f [^<>]*\/>)\s*(?:<(?:\w+:)?v ?\/>|<v><\/v>)?\s*<\/(?:\w+:)?c>| t="e"/

/**
 * A program that writes formulas may leave their results to whoever opens the file, and the reader takes those cells,
 * and errors, for empty ones. This gives a copy in which each has a result, or says why not.
 */
export async function withResults(bytes: Buffer): Promise<Buffer> {
  const sheets = Object.values(unpack(bytes, (name) => /^xl\/worksheets\/[^/]+\.xml$/.test(name)))
  if (!sheets.some((part) => WITHOUT_RESULT.test(textOf(part)))) return bytes
  const { calculate, store, stored } = await import('./calculate.ts')
  const book = new Book(bytes)
  const cells = book.sheets.flatMap((sheet) => [...sheet.cells.values()])
  const open = cells.filter((cell) => child(cell, 'f') && !stored(cell))
  // Where others have results, these are the ones that an edit could not work out.
  const results = cells.some((cell) => child(cell, 'f') && stored(cell)) ? undefined : calculate(book)
  for (const cell of open) store(cell, results?.get(cell) ?? { type: 'str', text: UNCALCULATED })
  for (const cell of cells) if (cell.attribs.t === 'e') cell.attribs.t = 'str'
  return book.save()
}

function shown(value: unknown): string {
  if (typeof value === 'string')
    return /[\t\r\n]/.test(value) ? value.replaceAll('\t', ' ').replaceAll(/\r?\n/g, ' ⏎ ') : value
  if (value instanceof Date)
    return new Date(Math.round(+value / 1000) * 1000).toISOString().replace(/(?:T00:00:00)?\.000Z/, '')
  if (typeof value !== 'number') return value === null ? '' : JSON.stringify(value)
  const text = String(value)
  // A spreadsheet shows 15 digits, which hides that 0.1 + 0.2 is not quite 0.3.
  return text.length > 15 ? String(Number(value.toPrecision(15))) : text
}

export async function readWorkbook(bytes: Buffer, labelled: boolean): Promise<Reading> {
  const settings = textOf(unpack(bytes, (name) => name === 'xl/workbook.xml')['xl/workbook.xml'])
  const sheets = await workbookData(/fullCalcOnLoad="(?:1|true)"/.test(settings) ? await withResults(bytes) : bytes)
  const lines: string[] = []
  for (const { sheet, data } of sheets) {
    const letters = (data[0] ?? []).map((_, index) => lettersOf(index + 1))
    if (labelled) lines.push(`[Sheet “${sheet}”, ${data.length} rows]`, ['row', ...letters].join('\t'))
    for (const [index, cells] of data.entries()) {
      const line = cells.map(shown).join('\t').trimEnd()
      if (line) lines.push(labelled ? `${index + 1}\t${line}` : line.replaceAll(' ⏎ ', ' '))
    }
  }
  return { text: lines.join('\n'), unformatted: true }
}
