import type { ReactNode } from 'react'

export const isWebAddress = (text: string) => /^https?:\/\//i.test(text)

/** Only web addresses open, apart from the app, and pointing at one shows where it really leads. */
export function OutsideLink(props: { href: string; className?: string; children: ReactNode }) {
  const { href, className = 'link', children } = props
  if (!isWebAddress(href)) return <span>{children}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className={className}>
      {children}
    </a>
  )
}
