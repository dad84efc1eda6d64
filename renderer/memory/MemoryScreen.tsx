import { useMutation, useSuspenseQuery } from '@tanstack/react-query'
import { Upload } from 'lucide-react'
import { useState } from 'react'
import { chooseFolderToImport } from '../hiring/sources.ts'
import { api, inForm } from '../office/api.ts'
import { useRoles } from '../office/useOffice.ts'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { PageHeading, SectionHeading } from '../ui/Headings.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { Scroller } from '../ui/Scroller.tsx'
import { Notes } from './Notes.tsx'

export function MemoryScreen() {
  return (
    <Scroller label="Memory" className="px-10 pt-6.5 pb-10">
      <div className="grid max-w-3xl grid-cols-1 gap-7">
        <PageHeading
          title="Memory"
          about="What the whole office knows. Each role’s own notes are in its personnel file."
        />
        <section aria-label="For everyone">
          <SectionHeading title="For everyone" note="Only you write here. A role with the open web is not told." />
          <div className="card px-4 py-3">
            <Notes empty="Nothing yet. Note what you would tell every new colleague: what you sell, how you write, what you never promise." />
          </div>
        </section>
        <Skills />
      </div>
    </Scroller>
  )
}

function Skills() {
  const skills = useSuspenseQuery(api.skills.list.queryOptions()).data
  const titles = new Map(useRoles().map(({ id, title }) => [id, title]))
  const [removing, setRemoving] = useState<string>()
  const close = () => setRemoving(undefined)
  const remove = useMutation(api.skills.remove.mutationOptions({ ...inForm, onSuccess: close }))
  return (
    <section aria-label="Skills">
      <SectionHeading title="Skills" note="How-tos that a role reads only when a job calls for one.">
        <Button icon={Upload} onClick={chooseFolderToImport}>
          Import skills
        </Button>
      </SectionHeading>
      <ul className="card divide-y">
        {skills.length === 0 && (
          <li className="px-4 py-3 text-ink-3">
            None yet. A skill is a folder with a SKILL.md file, as in Claude Code.
          </li>
        )}
        {skills.map(({ id, description, body, roles }) => (
          <li key={id} className="px-4 py-3">
            <details>
              <summary className="rounded-xs">
                <span className="font-medium">{id}</span>
                <span className="ml-2 text-small text-ink-3">
                  {roles.map((role) => titles.get(role)).join(', ') || 'Any role with no skills of its own'}
                </span>
                <span className="mt-0.5 line-clamp-2 text-small text-ink-2">{description}</span>
              </summary>
              <Markdown className="my-3 text-small">{body}</Markdown>
              <Button onClick={() => setRemoving(id)}>Remove this skill</Button>
            </details>
          </li>
        ))}
      </ul>
      {removing && (
        <FormDialog
          danger
          title={`Remove ${removing}?`}
          about="Its folder is deleted from the office."
          action="Remove the skill"
          request={remove}
          submit={() => remove.mutate({ id: removing })}
          onClose={close}
        />
      )}
    </section>
  )
}
