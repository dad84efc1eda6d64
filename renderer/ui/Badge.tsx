import { Loader, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

export const tints = {
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
  accent: 'bg-accent-soft text-accent',
  neutral: 'bg-sunken text-ink-2',
}
const inks = { good: 'text-good', warn: 'text-warn', bad: 'text-bad', accent: 'text-accent', neutral: 'text-ink-2' }

export type Tone = keyof typeof tints

/** A status is always an icon and a word, never a colour alone. */
export type Status = { tone: Tone; icon: LucideIcon; word: string }

export function Badge({ status, bare, children }: { status: Status; bare?: boolean; children?: ReactNode }) {
  const { tone, icon: Icon, word } = status
  return (
    <span
      className={`inline-flex h-5.5 shrink-0 items-center gap-1.25 text-caption font-medium whitespace-nowrap ${bare ? inks[tone] : `rounded-full pr-2 pl-1.25 ${tints[tone]}`}`}
    >
      <Icon className={`size-3.5 stroke-[2.2] ${Icon === Loader ? 'animate-turn' : ''}`} />
      {children ?? word}
    </span>
  )
}

export function Tag({ children }: { children: ReactNode }) {
  return (
    <span className="shrink-0 rounded-badge bg-sunken px-1.5 py-0.5 font-sans text-caption font-normal tracking-normal text-ink-2">
      {children}
    </span>
  )
}
