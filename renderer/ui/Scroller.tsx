import type { ReactNode } from 'react'

/** A part of the screen that scrolls, also by keyboard when it holds nothing to focus. */
export function Scroller({
  label,
  className = '',
  children,
}: {
  label: string
  className?: string
  children: ReactNode
}) {
  return (
    <section
      aria-label={label}
      tabIndex={0}
      className={`relative min-h-0 min-w-0 grow overflow-y-auto -outline-offset-2 ${className}`}
    >
      {children}
    </section>
  )
}
