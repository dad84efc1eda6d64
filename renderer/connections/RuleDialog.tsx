import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, inForm } from '../office/api.ts'
import { useRoles } from '../office/useOffice.ts'
import { FormDialog } from '../ui/Dialog.tsx'
import { ChoiceField, LongField, TextField } from '../ui/Form.tsx'

export function RuleDialog({ connection, onClose }: { connection: string; onClose: () => void }) {
  const roles = useRoles()
  const projects = useQuery(api.projects.list.queryOptions(undefined, { staleTime: 0 })).data ?? []
  const [typed, setTyped] = useState({ role: '', goal: '', sender: '', subject: '', project: '' })
  const add = useMutation(api.connections.addRule.mutationOptions({ ...inForm, onSuccess: onClose }))
  const field = (name: keyof typeof typed) => ({
    value: typed[name],
    onValue: (value: string) => setTyped({ ...typed, [name]: value }),
  })
  return (
    <FormDialog
      title="Give new mail to a role"
      about="Each mail that comes from now on becomes one brief. Automatic replies and your own mail are left alone."
      action="Add the rule"
      request={add}
      submit={() => add.mutate({ connection, ...typed })}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-4">
        <ChoiceField required label="Give it to" {...field('role')}>
          <option value="">Choose a role</option>
          {roles.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </ChoiceField>
        <ChoiceField label="Project" {...field('project')}>
          <option value="">Its usual one</option>
          {projects.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </ChoiceField>
        <TextField label="Only if the sender has" placeholder="Anyone" {...field('sender')} />
        <TextField label="Only if the subject has" placeholder="Anything" {...field('subject')} />
      </div>
      <LongField
        required
        label="What to do with it"
        placeholder="Draft an answer from our price list."
        {...field('goal')}
      />
    </FormDialog>
  )
}
