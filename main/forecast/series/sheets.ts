// From a file's bytes to rows of cells. The contents decide the format, so a wrong extension does no harm.
import { parse } from 'csv-parse/sync'
import { ForecastRefusal, tooManyCells } from '../refusal.ts'
import { limits } from '../request.ts'
import { jsonRows } from './json.ts'

/** A number is one that the file itself typed as such. Text is trimmed, and an empty cell is ''. */
export type Cell = string | number
/** `place` is for messages: "line 7". */
export type Row = { place: string; cells: Cell[] }
export type Sheet = { name?: string; separator?: string; rows: Row[] }

const MAX_UNZIPPED = 5 * limits.bytes

/** With look-alike characters folded, so that full-width digits and thin spaces read as the usual ones. */
export async function readSheets(data: Uint8Array | string): Promise<Sheet[]> {
  const sheets = await readSheetsAsWritten(data)
  for (const row of sheets.flatMap((sheet) => sheet.rows))
    row.cells = row.cells.map((cell) => (typeof cell === 'string' ? cell.normalize('NFKC').trim() : cell))
  return sheets
}

export async function readSheetsAsWritten(data: Uint8Array | string): Promise<Sheet[]> {
  if (data.length > limits.bytes) {
    throw new ForecastRefusal(`The file is larger than ${limits.bytes / 1e6} MB. Keep only the recent rows.`)
  }
  if (typeof data === 'string') return [textSheet(data)]
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength)
  if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04') return workbookSheets(bytes)
  const { decodeBuffer } = await import('encoding-sniffer')
  return [textSheet(decodeBuffer(bytes, { defaultEncoding: 'utf-8' }))]
}

function toRow(place: string, values: unknown[]): Row[] {
  // A long row is a series that runs across, and becomes as many rows.
  if (values.length > limits.rows) throw tooManyCells()
  const cells = values.map((value) => {
    if (typeof value === 'number') return value
    // A workbook's times have no zone, and carry the rounding of a fraction of a day.
    if (value instanceof Date) return new Date(Math.round(+value / 1000) * 1000).toISOString().slice(0, 19)
    return typeof value === 'string' ? value.trim() : (JSON.stringify(value ?? undefined) ?? '')
  })
  return cells.some((cell) => cell !== '') ? [{ place, cells }] : []
}

function textSheet(file: string): Sheet {
  if (file.includes('\0')) {
    throw new ForecastRefusal('This is not a CSV, TSV, xlsx or JSON file. Save it as one of those (an .xls as .xlsx).')
  }
  const text = file.replace(/^\uFEFF/, '').replace(/^```.*$/gm, '')
  if (/^\s*(\/\/.*\s*)?[[{]/.test(text)) {
    return { separator: ',', rows: jsonRows(text).flatMap((values, i) => toRow(`entry ${i}`, values)) }
  }
  const separator = separatorOf(text)
  const rows: Row[] = []
  try {
    parse(text, {
      delimiter: separator ?? '\t',
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      skip_empty_lines: true,
      relax_quotes: true,
      ltrim: true,
      on_record(record, { lines }) {
        if (lines > limits.rows) throw tooManyCells()
        rows.push(...toRow(`line ${lines}`, record))
        return null
      },
    })
  } catch (error) {
    if (error instanceof ForecastRefusal) throw error
    throw new ForecastRefusal(
      `The file cannot be read as CSV. ${(error as Error).message}. Correct it, or save it again.`,
    )
  }
  return { separator, rows }
}

/** The comma comes last, because numbers and dates hold it too. Undefined for a single column. */
function separatorOf(text: string) {
  const lines = text
    .slice(0, 1 << 18)
    .replace(/"[^"]*"/g, '""')
    .split(/[\r\n]+/, 200)
    .filter((line) => line.trim())
  const [first = '', ...rest] = lines
  // One name above lines such as "12,5" is one column with decimal commas.
  if (!first.includes(',') && rest.every((line) => /^[^,;\t|]*(\d,\d+\D*)?$/.test(line) && !/\d[-/:]\d/.test(line)))
    return undefined
  return ['\t', ';', '|', ','].find((mark) => lines.filter((line) => line.includes(mark)).length > lines.length / 2)
}

async function workbookSheets(bytes: Buffer): Promise<Sheet[]> {
  return (await workbookData(bytes)).map(({ sheet, data }) => ({
    name: sheet,
    rows: data.flatMap((values, i) => toRow(`row ${i + 1}`, values)),
  }))
}

export async function workbookData(bytes: Buffer): Promise<{ sheet: string; data: unknown[][] }[]> {
  const [{ default: readWorkbook }, { unzipSync }] = await Promise.all([
    import('read-excel-file/node'),
    import('fflate'),
  ])
  try {
    let unzipped = 0
    unzipSync(bytes, { filter: ({ originalSize }) => (unzipped += originalSize) < 0 })
    if (unzipped > MAX_UNZIPPED) throw new Error(`it unpacks to more than ${MAX_UNZIPPED / 1e6} MB`)
    return await readWorkbook(bytes)
  } catch (error) {
    throw new ForecastRefusal(
      `The workbook cannot be read: ${(error as Error).message}. Save the sheet as CSV or xlsx.`,
    )
  }
}
