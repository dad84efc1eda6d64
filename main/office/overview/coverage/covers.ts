/**
 * What sort of thing a check saw: a "file", a live "page", a connection's "answer", a "commit", a "command" that ran, files that are "fresh"
 * since the work began, a "receipt" for anything, or one for something "mailed", "published" or "pushed".
 */
export type Witness =
  | 'file'
  | 'page'
  | 'answer'
  | 'commit'
  | 'command'
  | 'fresh'
  | 'receipt'
  | 'mailed'
  | 'published'
  | 'pushed'

export interface Wording {
  text: string
  present: boolean
  /** How often it occurs, if that was counted. */
  times?: number | undefined
  /** `times` holds for each of several sources, and is not their sum. */
  inEach?: boolean
  /** The sources that hold it, if only some do. */
  onlyIn?: string[] | undefined
}

/** All that a check, if it passes, is evidence of. */
export interface Covers {
  witnesses: Witness[]
  /** Addresses, files, recipients and commits. */
  names: string[]
  /** Other words for them, such as the titles of pages. */
  labels?: string[]
  /** The words around the wordings that were found. */
  near?: string[]
  wordings?: Wording[]
  /** How many files, pages or recipients. */
  counts?: number[]
  /** The office chose what to look at, so a pass is evidence of "everywhere". */
  everywhere?: boolean
  /** The name of a folder, all of which was looked at. */
  folder?: string
}

export const NOTHING: Covers = { witnesses: [], names: [] }
