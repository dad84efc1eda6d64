import type { FrozenFile } from './action.ts'

export interface DiffLine {
  change: 'added' | 'removed' | 'same' | 'gap'
  text: string
}

export interface FileChange extends FrozenFile {
  status: 'new' | 'changed' | 'unchanged'
  /** Absent where the file is not text, or too large to show. */
  lines?: DiffLine[]
}

/** An action as the owner sees it before signing. */
export type Preview =
  | {
      kind: 'email'
      from: string
      to: string[]
      cc: string[]
      bcc: string[]
      subject: string
      text: string
      attachments: FrozenFile[]
    }
  | { kind: 'files'; destination: string; files: FileChange[] }
  | { kind: 'fields'; fields: { label: string; value: string }[] }

const LARGEST_SHOWN = 1 << 20

/** The changed lines with a little of their surroundings, or nothing if that is more than a person could read. */
export async function diffLines(before: string, after: string): Promise<DiffLine[] | undefined> {
  if (Math.max(before.length, after.length) > LARGEST_SHOWN) return undefined
  const { structuredPatch } = await import('diff')
  const patch = structuredPatch('', '', before, after, '', '', { context: 1, timeout: 500 })
  const changes: Record<string, DiffLine['change']> = { '+': 'added', '-': 'removed', ' ': 'same' }
  return patch?.hunks.flatMap((hunk, index) => [
    ...(index > 0 ? [{ change: 'gap' as const, text: '' }] : []),
    ...hunk.lines.flatMap((line) => {
      const change = changes[line.charAt(0)]
      return change ? [{ change, text: line.slice(1) }] : []
    }),
  ])
}
