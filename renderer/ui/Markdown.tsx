import { type ComponentProps, lazy, Suspense } from 'react'
import { OutsideLink } from './OutsideLink.tsx'

const ReactMarkdown = lazy(() => import('react-markdown'))

const inert = {
  a: ({ href = '', children }: ComponentProps<'a'>) => <OutsideLink href={href}>{children}</OutsideLink>,
  // Loading a picture would tell its server that the letter was read, and its address could carry data out.
  img: ({ alt }: ComponentProps<'img'>) => <span className="text-ink-3">[Picture{alt && `: ${alt}`}]</span>,
}

/** What an agent wrote. HTML in it stays text, and nothing in it is loaded. */
export function Markdown({ children, className = 'font-serif text-letter' }: { children: string; className?: string }) {
  return (
    <div
      className={`min-w-0 space-y-[0.7em] [&_:is(h1,h2,h3,h4)]:font-semibold [&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_code]:font-mono [&_code]:text-small [&_ol]:list-decimal [&_ol]:pl-6 [&_p]:whitespace-pre-line [&_pre]:rounded-control [&_pre]:bg-sunken [&_pre]:p-3 [&_pre]:whitespace-pre-wrap [&_ul]:list-disc [&_ul]:pl-5 ${className}`}
    >
      <Suspense fallback={<p>{children}</p>}>
        <ReactMarkdown components={inert}>{children}</ReactMarkdown>
      </Suspense>
    </div>
  )
}
