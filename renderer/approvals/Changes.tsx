import { FileText } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { FileChange } from '../../main/office/approvals/preview.ts'
import { Tag } from '../ui/Badge.tsx'
import { Diff } from '../ui/Diff.tsx'
import { CheckField } from '../ui/Form.tsx'
import { Notice } from '../ui/Notice.tsx'
import { capital } from '../ui/words.ts'
import { asWording } from './wording.ts'

/** What changes in each file. `beside` stands at the end of a file's name. */
export function Changes<File extends FileChange>({
  files,
  beside,
}: {
  files: File[]
  beside?: (file: File) => ReactNode
}) {
  const [markup, setMarkup] = useState(false)
  const wordings = files.map(({ name, lines }) => lines && asWording(name, lines))
  return (
    <>
      {files.map((file, n) => {
        const wording = markup ? undefined : wordings[n]
        const lines = wording ?? file.lines
        return (
          <section key={file.name} className="grid grid-cols-1 gap-2">
            <div className="flex items-center gap-2 text-small">
              <FileText className="text-ink-2" />
              <h2 className="min-w-0 font-medium">{file.name}</h2>
              <Tag>{capital(file.status)}</Tag>
              {beside?.(file)}
            </div>
            {lines ? (
              lines.length > 0 && <Diff prose={Boolean(wording)} lines={lines} />
            ) : (
              <Notice tone="warn">This file is not text, or is too large to be shown here.</Notice>
            )}
          </section>
        )
      })}
      {wordings.some((lines) => lines?.length) && (
        <CheckField label="Show the pages’ markup too" checked={markup} onChecked={setMarkup} />
      )}
    </>
  )
}
