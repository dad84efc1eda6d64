import { type ComponentProps, lazy, type ReactNode, Suspense } from 'react'
import type { Options } from 'react-markdown'
import { OutsideLink } from './OutsideLink.tsx'

const ReactMarkdown = lazy(async () => {
  const [{ default: Parsed }, { default: gfm }] = await Promise.all([import('react-markdown'), import('remark-gfm')])
  // Two tildes strike through. One is left to mean "about".
  return { default: (props: Options) => <Parsed remarkPlugins={[[gfm, { singleTilde: false }]]} {...props} /> }
})

const inert = {
  a: ({ href = '', children }: ComponentProps<'a'>) => <OutsideLink href={href}>{children}</OutsideLink>,
  // Loading a picture would tell its server that the letter was read, and its address could carry data out.
  img: ({ alt }: ComponentProps<'img'>) => <span className="text-ink-3">[Picture{alt && `: ${alt}`}]</span>,
}

/** What an agent wrote. HTML in it stays text, and nothing in it is loaded. */
export function Markdown({
  children,
  className = 'font-serif text-letter',
  picture,
}: {
  children: string
  className?: string
  /** Shows a picture that the office holds. */ picture?: (source: string, alt: string) => ReactNode
}) {
  return (
    <div
      className={`min-w-0 space-y-[0.7em] [&_:is(h1,h2,h3,h4)]:font-semibold [&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_code]:font-mono [&_code]:text-small [&_ol]:list-decimal [&_ol]:pl-6 [&_p]:whitespace-pre-line [&_pre]:rounded-control [&_pre]:bg-sunken [&_pre]:p-3 [&_pre]:whitespace-pre-wrap [&_table]:font-sans [&_table]:text-small [&_:is(td,th)]:border [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-1.5 [&_th]:bg-sunken [&_th]:text-left [&_ul]:list-disc [&_ul]:pl-5 ${className}`}
    >
      <Suspense fallback={<p>{children}</p>}>
        <ReactMarkdown components={picture ? { ...inert, img: ({ src = '', alt = '' }) => picture(src, alt) } : inert}>
          {children}
        </ReactMarkdown>
      </Suspense>
    </div>
  )
}
