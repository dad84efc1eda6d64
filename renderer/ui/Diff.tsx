import { diffWordsWithSpace } from 'diff'
import { Minus, Plus } from 'lucide-react'
import { useMemo } from 'react'
import type { DiffLine } from '../../main/office/approvals/preview.ts'
import { tints } from './Badge.tsx'

type Piece = { text: string; changed?: boolean }

/** Each line in pieces. Where as many lines come as go, they are paired, and the words that differ stand out. */
function piecesOf(lines: DiffLine[]): Piece[][] {
  const pieces = lines.map(({ text }): Piece[] => [{ text }])
  const signs = lines.map(({ change }) => change.charAt(0)).join('')
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(r+)(a*)/g)) {
    if (removed.length !== added.length) continue
    for (let before = index; before < index + removed.length; before++) {
      const after = before + removed.length
      const words = diffWordsWithSpace(lines[before]!.text, lines[after]!.text, { maxEditLength: 60 })
      if (!words) continue
      pieces[before] = words.filter((word) => !word.added).map((word) => ({ text: word.value, changed: word.removed }))
      pieces[after] = words.filter((word) => !word.removed).map((word) => ({ text: word.value, changed: word.added }))
    }
  }
  return pieces
}

const looks = { added: tints.good, removed: tints.bad, same: 'text-ink-3', gap: 'h-2 border-y border-dashed' }

export function Diff({ lines, prose }: { lines: DiffLine[]; prose?: boolean }) {
  const pieces = useMemo(() => piecesOf(lines), [lines])
  return (
    <div className={`overflow-hidden rounded-control border ${prose ? 'text-small' : 'font-mono text-caption/4.5'}`}>
      {lines.map(({ change }, n) => (
        <div key={n} className={`grid grid-cols-[1.75rem_minmax(0,1fr)] py-1 pr-2 ${looks[change]}`}>
          {change === 'added' && <Plus role="img" aria-label="Added" className="mx-auto mt-0.75 size-3" />}
          {change === 'removed' && <Minus role="img" aria-label="Removed" className="mx-auto mt-0.75 size-3" />}
          <span className="col-start-2 whitespace-pre-wrap">
            {pieces[n]!.map(({ text, changed }, m) =>
              changed ? (
                <b
                  key={m}
                  className={`font-semibold ${change === 'removed' ? 'line-through' : 'underline underline-offset-3'}`}
                >
                  {text}
                </b>
              ) : (
                text
              ),
            )}
          </span>
        </div>
      ))}
    </div>
  )
}
