import { useMutation } from '@tanstack/react-query'
import { FolderOpen } from 'lucide-react'
import { useState } from 'react'
import { client, inForm, type Outputs } from '../office/api.ts'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { TextField } from '../ui/Form.tsx'

export type Kind = Outputs['connections']['kinds'][number]
export type Connection = Outputs['connections']['list'][number]

/** The office says which fields a kind has, so a new kind of connection needs no new form. */
export function ConnectionDialog(props: {
  kind: Kind
  connection?: Connection
  taken?: string[]
  onClose: () => void
}) {
  const { kind, connection, taken = [], onClose } = props
  const [name, setName] = useState(connection?.name ?? (taken.includes(kind.kind) ? '' : kind.kind))
  const [settings, setSettings] = useState(connection?.settings ?? {})
  const [secret, setSecret] = useState('')
  const save = useMutation({
    ...inForm,
    mutationFn() {
      // Saving under a name that exists would replace that connection.
      if (taken.includes(name.trim()))
        throw new Error(`There is already a connection called ${name}. Choose another name.`)
      return client.connections.save.mutate({
        name: name.trim(),
        kind: kind.kind,
        settings,
        secret: secret || undefined,
      })
    },
    onSuccess: onClose,
  })
  const { desktop } = window
  return (
    <FormDialog
      title={connection ? `Change ${name}` : `Add ${kind.title.toLowerCase()}`}
      action={connection ? 'Save the connection' : 'Add the connection'}
      request={save}
      submit={() => save.mutate()}
      onClose={onClose}
    >
      {!connection && (
        <TextField required label="Name" hint="What you and your roles call it." value={name} onValue={setName} />
      )}
      {kind.fields.map((field) => (
        <TextField
          key={field.name}
          label={field.title}
          hint={field.hint}
          required={field.required}
          value={settings[field.name] ?? ''}
          onValue={(value) => setSettings({ ...settings, [field.name]: value })}
        />
      ))}
      {desktop && kind.kind === 'folder' && (
        <Button
          icon={FolderOpen}
          className="justify-self-start"
          onClick={() => void desktop.chooseFolder().then((path) => path && setSettings({ path }))}
        >
          Choose a folder
        </Button>
      )}
      {kind.takesSecret && (
        <TextField
          type="password"
          label="Password"
          hint={
            connection
              ? 'Leave it empty to keep the one that you gave.'
              : 'Kept sealed on this computer. No role can read it.'
          }
          value={secret}
          onValue={setSecret}
        />
      )}
    </FormDialog>
  )
}
