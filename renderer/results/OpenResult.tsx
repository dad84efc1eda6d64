import { useQuery } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useState } from 'react'
import { api, type Outputs } from '../office/api.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog, DialogHeading } from '../ui/Dialog.tsx'
import { saveBase64 } from '../ui/files.ts'
import { Markdown } from '../ui/Markdown.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Scroller } from '../ui/Scroller.tsx'

const Pdf = lazy(async () => ({ default: (await import('./Pdf.tsx')).Pdf }))

/** With `sha256`, it is the copy that an approval holds, and `path` only names it. */
type File = { path: string; sha256?: string }

/** A button that shows a file in place. */
export function OpenResult({ className, children, ...file }: File & { className: string; children: ReactNode }) {
  const [open, setOpen] = useState(false)
  return (
    <>
      <button type="button" className={className} onClick={() => setOpen(true)}>
        {children}
      </button>
      {open && <ResultDialog file={file} onClose={() => setOpen(false)} />}
    </>
  )
}

function ResultDialog({ file, onClose }: { file: File; onClose: () => void }) {
  const { data, error } = useQuery(api.results.open.queryOptions(file, { gcTime: 0 }))
  const name = file.path.replace(/^.*[/\\]/, '')
  return (
    <Dialog title={name} onClose={onClose} className="h-dvh max-w-4xl">
      <div className="flex items-start justify-between border-b py-5 pr-14 pl-7">
        <DialogHeading title={name} about={file.sha256 ? 'The copy that is signed.' : 'As it is now.'} />
        {data && (
          <Button icon={Download} className="mt-1.5" onClick={() => saveBase64(name, data.base64)}>
            Save a copy
          </Button>
        )}
      </div>
      <Scroller label="The file" className="space-y-4 bg-paper p-7">
        {error && <Notice tone="warn">{error.message}</Notice>}
        {data && 'cut' in data && data.cut && (
          <Notice tone="neutral">Only its beginning is shown. A saved copy has it all.</Notice>
        )}
        <Suspense>{data && <Content name={name} result={data} />}</Suspense>
      </Scroller>
    </Dialog>
  )
}

function Content({ name, result }: { name: string; result: Outputs['results']['open'] }) {
  switch (result.kind) {
    case 'markdown':
      return <Markdown className="sheet p-10 font-serif text-letter">{result.text}</Markdown>
    case 'text':
      return <pre className="font-mono text-caption/4.5 whitespace-pre-wrap">{result.text}</pre>
    case 'picture':
      // As an image, even an SVG runs no script and loads nothing.
      return <img alt={name} src={`data:${result.type};base64,${result.base64}`} className="mx-auto max-w-full" />
    case 'pdf':
      return <Pdf base64={result.base64} />
    case 'table':
      return result.sheets.map(({ name: sheet, rows }, n) => <Table key={n} caption={sheet} rows={rows} />)
    case 'other':
      return <Notice tone="neutral">This kind of file cannot be shown here. Save a copy to open it elsewhere.</Notice>
  }
}

function Table({ caption, rows: [head = [], ...rows] }: { caption: string | undefined; rows: (string | number)[][] }) {
  const cell = 'border px-3 py-1.5 text-left'
  return (
    <table className="min-w-full bg-card text-small tabular-nums">
      {caption && <caption className="label mb-1 text-left">{caption}</caption>}
      <thead className="bg-sunken">
        <tr>
          {head.map((text, n) => (
            <th key={n} className={`${cell} font-medium`}>
              {text}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, n) => (
          <tr key={n}>
            {row.map((text, m) => (
              <td key={m} className={cell}>
                {text}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
