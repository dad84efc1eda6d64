import { dirname, relative, resolve } from 'node:path'
import { isWithin, slashed } from '../folder.ts'

export const MANIFEST = 'manifest.json'

/** Every file of a parcel is under this, so that none can be taken for the manifest. */
export const CONTENTS = 'files/'

export const limits = { bytes: 2 ** 32, files: 20_000 }

/** What a file is called in a parcel: its path from the job's folder, or else from the folder around what was `named`. */
export function nameInParcel(base: string, named: string, file = resolve(base, named)): string {
  return slashed(relative(isWithin(base, file) ? base : dirname(resolve(base, named)), file))
}
