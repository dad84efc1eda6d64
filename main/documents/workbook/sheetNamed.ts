import { Refusal } from '../../office/refusal.ts'

/** A name may be left out only where there is no choice. */
export function sheetNamed<Sheet extends { name?: string }>(sheets: Sheet[], name: string | undefined): Sheet {
  const plain = (text = ''): string => text.trim().toLowerCase()
  const [found, other] = sheets.filter((sheet) => !name || !sheet.name || plain(sheet.name) === plain(name))
  if (found && !other) return found
  if (sheets.length === 0) throw new Refusal('It has no rows.')
  throw new Refusal(`Give sheet as one of: ${sheets.map((sheet) => sheet.name).join(', ')}.`)
}
