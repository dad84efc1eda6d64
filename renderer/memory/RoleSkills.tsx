import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, inForm } from '../office/api.ts'
import type { PersonnelFile } from '../office/views.ts'
import { FormDialog } from '../ui/Dialog.tsx'
import { CheckList } from '../ui/CheckList.tsx'
import { Entry } from '../ui/Headings.tsx'

/** The line of a personnel file that says which skills the role is told of. */
export function RoleSkills({ file }: { file: PersonnelFile }) {
  const skills = useQuery(api.skills.list.queryOptions()).data ?? []
  const [chosen, setChosen] = useState<string[]>()
  const close = () => setChosen(undefined)
  const save = useMutation(api.roles.save.mutationOptions({ ...inForm, onSuccess: close }))
  if (skills.length === 0) return null
  const own = skills
    .filter(({ roles }) => (file.skills ? roles.includes(file.id) : roles.length === 0))
    .map(({ id }) => id)
  return (
    <Entry name="Skills">
      <p className="pt-0.5">
        {own.join(', ') || 'None'}
        <button type="button" className="link ml-3 text-small" onClick={() => setChosen(own)}>
          Choose skills
        </button>
      </p>
      {chosen && (
        <FormDialog
          title={`${file.title}’s skills`}
          action="Save the skills"
          request={save}
          submit={() => save.mutate({ id: file.id, file: { ...file, skills: chosen } })}
          onClose={close}
        >
          <CheckList
            legend="It is told of"
            choices={skills.map(({ id, description }) => ({ id, name: id, about: description }))}
            chosen={chosen}
            onChosen={setChosen}
          />
        </FormDialog>
      )}
    </Entry>
  )
}
