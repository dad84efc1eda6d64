import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, inForm } from '../office/api.ts'
import { useRoles } from '../office/useOffice.ts'
import { FormDialog } from '../ui/Dialog.tsx'
import { CheckField } from '../ui/Form.tsx'
import type { Connection } from './ConnectionDialog.tsx'

export function GrantsDialog({
  connection: { name, grants },
  onClose,
}: {
  connection: Connection
  onClose: () => void
}) {
  const allRoles = useRoles()
  const allProjects = useQuery(api.projects.list.queryOptions(undefined, { staleTime: 0 })).data ?? []
  const [roles, setRoles] = useState(grants.roles)
  const [projects, setProjects] = useState(grants.projects)
  const grant = useMutation(api.connections.grant.mutationOptions({ ...inForm, onSuccess: onClose }))
  return (
    <FormDialog
      title={`Who may use ${name}`}
      about="They may read from it and propose through it. Whatever goes out still needs your signature."
      action="Save"
      request={grant}
      submit={() =>
        grant.mutate({
          name,
          roles: roles?.filter((role) => allRoles.some(({ id }) => id === role)),
          projects: projects?.filter((project) => allProjects.includes(project)),
        })
      }
      onClose={onClose}
    >
      <Some
        legend="Roles"
        all="Every role"
        choices={allRoles.map(({ id, title }) => [id, title])}
        chosen={roles}
        onChosen={setRoles}
      />
      <Some
        legend="Projects"
        all="In any project, or none"
        choices={allProjects.map((project) => [project, project])}
        chosen={projects}
        onChosen={setProjects}
      />
    </FormDialog>
  )
}

/** With nothing `chosen`, there is no limit. */
function Some(props: {
  legend: string
  all: string
  choices: [id: string, title: string][]
  chosen: string[] | undefined
  onChosen: (ids: string[] | undefined) => void
}) {
  const { chosen, onChosen } = props
  return (
    <fieldset className="grid gap-2">
      <legend className="mb-2 text-small font-medium">{props.legend}</legend>
      <CheckField label={props.all} checked={!chosen} onChecked={(all) => onChosen(all ? undefined : [])} />
      {chosen && (
        <div className="grid gap-2 pl-5">
          {props.choices.map(([id, title]) => (
            <CheckField
              key={id}
              label={title}
              checked={chosen.includes(id)}
              onChecked={(on) => onChosen(on ? [...chosen, id] : chosen.filter((one) => one !== id))}
            />
          ))}
        </div>
      )}
    </fieldset>
  )
}
