import { getDocument, GlobalWorkerOptions, type PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { useEffect, useRef, useState } from 'react'
import { Button } from '../ui/Button.tsx'
import { bytesOf } from '../ui/files.ts'
import { Notice } from '../ui/Notice.tsx'

GlobalWorkerOptions.workerSrc = new URL('pdfjs-dist/legacy/build/pdf.worker.min.mjs', import.meta.url).href

const PIXELS = 1600
const PAGES_AT_ONCE = 5

/** Its pages as pictures, so that no script, form or link in it can act. */
export function Pdf({ base64 }: { base64: string }) {
  const [pdf, setPdf] = useState<PDFDocumentProxy | Error>()
  const [shown, setShown] = useState(PAGES_AT_ONCE)
  useEffect(() => {
    const loading = getDocument({ data: bytesOf(base64), useWasm: false })
    loading.promise.then(setPdf, setPdf)
    return () => void loading.destroy()
  }, [base64])
  if (!pdf) return null
  if (pdf instanceof Error) return <Notice tone="warn">This PDF cannot be shown: {pdf.message}</Notice>
  return (
    <>
      {Array.from({ length: Math.min(shown, pdf.numPages) }, (_, n) => (
        <Page key={n} pdf={pdf} number={n + 1} />
      ))}
      {shown < pdf.numPages && <Button onClick={() => setShown(shown + PAGES_AT_ONCE)}>Show more pages</Button>}
    </>
  )
}

function Page({ pdf, number }: { pdf: PDFDocumentProxy; number: number }) {
  const ref = useRef<HTMLCanvasElement>(null)
  const [text, setText] = useState<string>()
  const [trouble, setTrouble] = useState<string>()
  useEffect(() => {
    const canvas = ref.current!
    async function draw() {
      const page = await pdf.getPage(number)
      const { width, height } = page.getViewport({ scale: 1 })
      const viewport = page.getViewport({ scale: PIXELS / Math.max(width, height / 1.5) })
      Object.assign(canvas, { width: viewport.width, height: viewport.height })
      await page.render({ canvas, viewport }).promise
      const { items } = await page.getTextContent()
      setText(items.map((item) => ('str' in item ? item.str : '')).join(' '))
    }
    draw().catch((error: Error) => setTrouble(error.message))
  }, [pdf, number])
  return (
    <figure aria-label={`Page ${number}`}>
      {trouble && <Notice tone="warn">This page cannot be shown in full: {trouble}</Notice>}
      <canvas ref={ref} className="sheet w-full" />
      <figcaption className="sr-only">{text}</figcaption>
    </figure>
  )
}
