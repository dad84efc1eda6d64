import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { api, inForm, queryClient } from '../office/api.ts'
import { FormDialog } from '../ui/Dialog.tsx'
import { LongField, TextField } from '../ui/Form.tsx'
import type { Email } from './Preview.tsx'

/** A comma parts two recipients only after an address, since a name may hold one. */
const recipientsIn = (text: string) =>
  text
    .split(/(?<=@[^\s,;]+)\s*[,;]/)
    .map((one) => one.trim())
    .filter(Boolean)

export function useEdit(id: string, onClose: () => void) {
  return useMutation(
    api.approvals.edit.mutationOptions({
      ...inForm,
      // Closed only once the new wording is on the screen behind it.
      onSuccess: () => queryClient.invalidateQueries(api.approvals.get.queryFilter({ id })).then(onClose),
    }),
  )
}

export function EditDialog({
  id,
  email,
  onClose,
  ...props
}: {
  id: string
  hash: string
  email: Email
  onClose: () => void
}) {
  const [hash] = useState(props.hash)
  const [typed, setTyped] = useState({
    ...email,
    to: email.to.join(', '),
    cc: email.cc.join(', '),
    bcc: email.bcc.join(', '),
  })
  const edit = useEdit(id, onClose)
  const field = (name: 'to' | 'cc' | 'bcc' | 'subject' | 'text') => ({
    value: typed[name],
    onValue: (value: string) => setTyped({ ...typed, [name]: value }),
  })
  function submit() {
    const recipients = (['to', 'cc', 'bcc'] as const)
      .filter((name) => typed[name] !== email[name].join(', '))
      .map((name) => [name, recipientsIn(typed[name])])
    edit.mutate({ id, hash, changes: { subject: typed.subject, text: typed.text, ...Object.fromEntries(recipients) } })
  }
  return (
    <FormDialog
      wide
      title="Edit the wording"
      about="You see the email again before you sign it."
      action="Keep the changes"
      request={edit}
      submit={submit}
      onClose={onClose}
    >
      <TextField required label="To" {...field('to')} />
      <div className="grid grid-cols-2 gap-4">
        <TextField label="Cc" {...field('cc')} />
        <TextField label="Bcc" {...field('bcc')} />
      </div>
      <TextField required label="Subject" {...field('subject')} />
      <LongField autoFocus label="Text" {...field('text')} />
    </FormDialog>
  )
}
