// A docx or xlsx file is a zip of XML parts.
import { unzipSync, type Unzipped } from 'fflate'
import { Refusal } from '../office/refusal.ts'

const LARGEST_UNPACKED = 200e6

export function unpack(bytes: Buffer, wanted: (name: string) => boolean = () => true): Unzipped {
  if (bytes[0] !== 0x50)
    throw new Refusal(
      'It has a password, or is in an old format such as .doc or .xls. Save it as plain .docx or .xlsx.',
    )
  let size = 0
  try {
    return unzipSync(bytes, {
      filter({ name, originalSize }) {
        if ((size += originalSize) > LARGEST_UNPACKED)
          throw new Refusal(`It unpacks to more than ${LARGEST_UNPACKED / 1e6} MB, which is the limit. Split it.`)
        return wanted(name)
      },
    })
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal('It is damaged or cut short. Ask for it again.')
  }
}

export function kindOf(bytes: Buffer): 'docx' | 'xlsx' {
  const names: string[] = []
  unpack(bytes, (name) => names.push(name) < 0)
  if (names.includes('xl/workbook.xml')) return 'xlsx'
  if (names.some((name) => /^word\/document\d*\.xml$/.test(name))) return 'docx'
  throw new Refusal('It is neither a docx nor an xlsx file. Save it as one of those, or as a PDF.')
}

export function textOf(part: Uint8Array | undefined): string {
  return new TextDecoder().decode(part)
}
