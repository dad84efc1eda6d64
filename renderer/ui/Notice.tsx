import { CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Tone, tints } from './Badge.tsx'

const icons = { good: CircleCheck, warn: TriangleAlert, bad: TriangleAlert, accent: Info, neutral: Info }

export function Notice({ tone, className = '', children }: { tone: Tone; className?: string; children: ReactNode }) {
  const Icon = icons[tone]
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={`flex gap-2 rounded-control px-2.5 py-1.75 text-small ${tints[tone]} ${className}`}
    >
      <Icon className="mt-px" />
      <div className="min-w-0 whitespace-pre-line">{children}</div>
    </div>
  )
}
