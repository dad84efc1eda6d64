import { useMutation } from '@tanstack/react-query'
import { FileText } from 'lucide-react'
import { useState } from 'react'
import { create } from 'zustand'
import { client, inForm } from '../office/api.ts'
import { go } from '../shell/route.ts'
import { FormDialog } from '../ui/Dialog.tsx'
import { chooseFiles } from '../ui/files.ts'
import { CheckField } from '../ui/Form.tsx'
import { tell } from '../ui/Toasts.tsx'
import { count } from '../ui/words.ts'

/** The files that are not in yet. They are kept here because the first role that comes in ends the Welcome screen. */
const useWaiting = create<{ file: File; reason?: string }[]>(() => [])

export function choosePersonnelFiles() {
  chooseFiles('.md,.markdown', (files) =>
    useWaiting.setState(
      files.map((file) => ({ file })),
      true,
    ),
  )
}

export function ImportDialog() {
  return useWaiting((waiting) => waiting.length > 0) && <ImportForm />
}

function ImportForm() {
  const waiting = useWaiting()
  const [trust, setTrust] = useState(false)
  const [replace, setReplace] = useState(false)
  const request = useMutation({
    ...inForm,
    async mutationFn() {
      const sources = await Promise.all(waiting.map(async ({ file }) => ({ path: file.name, text: await file.text() })))
      return client.roles.import.mutate({ sources, trust, replace })
    },
    onSuccess({ imported, skipped }) {
      const reasons = new Map(skipped.map(({ path, reason }) => [path, inScreenWords(reason)]))
      const left = waiting.map(({ file }) => ({ file, reason: reasons.get(file.name) }))
      useWaiting.setState(
        left.filter(({ reason }) => reason),
        true,
      )
      if (imported.length === 0) return
      tell(`${count(imported.length, 'role')} imported.`)
      go('team')
    },
  })
  const files = count(waiting.length, 'file')
  return (
    <FormDialog
      title={request.data ? `${files} could not be imported` : 'Import personnel files'}
      action={request.data ? 'Try again' : `Import ${files}`}
      request={request}
      submit={() => request.mutate()}
      onClose={() => useWaiting.setState([], true)}
    >
      <ul className="grid gap-2">
        {waiting.map(({ file, reason }) => (
          <li key={file.name} className="flex gap-2">
            <FileText className="mt-0.5 text-ink-3" />
            <p className="min-w-0">
              {file.name}
              <span className="block text-small text-warn">{reason}</span>
            </p>
          </li>
        ))}
      </ul>
      <CheckField label="Replace roles of the same name" checked={replace} onChecked={setReplace} />
      <CheckField
        label="I have read these files, and trust them to run programs on this computer"
        checked={trust}
        onChecked={setTrust}
      />
    </FormDialog>
  )
}

/** The office names the command's flags, which here are the two boxes. */
function inScreenWords(reason: string) {
  return reason.replace(/import it with --(trust|replace)/, 'tick the “$1” box below')
}
