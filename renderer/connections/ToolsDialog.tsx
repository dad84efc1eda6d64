import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, inForm } from '../office/api.ts'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { CheckField } from '../ui/Form.tsx'
import { Notice } from '../ui/Notice.tsx'
import type { Connection } from './ConnectionDialog.tsx'

export const readOnlyTools = ({ settings }: Connection) => settings.readOnly?.match(/[^\s,]+/g) ?? []

export function ToolsDialog({ connection, onClose }: { connection: Connection; onClose: () => void }) {
  const { name, kind, settings } = connection
  const tools = useQuery(api.connections.tools.queryOptions({ name }, { gcTime: 0 }))
  const [free, setFree] = useState<string[]>(readOnlyTools(connection))
  const save = useMutation(api.connections.save.mutationOptions({ ...inForm, onSuccess: onClose }))
  const suggested = (tools.data ?? []).filter((tool) => tool.claimsReadOnly && !free.includes(tool.name))
  return (
    <FormDialog
      wide
      title={`Tools of ${name}`}
      about="Tick those that only read. Roles use them freely, and every other tool needs your signature each time."
      action="Save"
      request={save}
      submit={() => save.mutate({ name, kind, settings: { ...settings, readOnly: free.join(', ') } })}
      onClose={onClose}
    >
      {tools.isPending && <p className="text-small text-ink-3">Asking the server…</p>}
      {tools.error && <Notice tone="bad">{tools.error.message}</Notice>}
      {suggested.length > 0 && (
        <div className="flex items-center justify-between gap-4 text-small text-ink-2">
          <p>The server says that some only read. The office cannot check that.</p>
          <Button onClick={() => setFree([...free, ...suggested.map((tool) => tool.name)])}>Tick those</Button>
        </div>
      )}
      <ul className="grid grid-cols-1 gap-3">
        {tools.data?.map((tool) => (
          <li key={tool.name}>
            <CheckField
              label={tool.name}
              checked={free.includes(tool.name)}
              onChecked={(on) => setFree(on ? [...free, tool.name] : free.filter((one) => one !== tool.name))}
            />
            <p className="line-clamp-2 pl-5.5 text-caption text-ink-3">
              {tool.claimsReadOnly && <b className="font-medium text-ink-2">Says that it only reads. </b>}
              {tool.description}
            </p>
          </li>
        ))}
      </ul>
    </FormDialog>
  )
}
