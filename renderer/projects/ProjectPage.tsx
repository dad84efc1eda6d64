import { useMutation, useSuspenseQuery } from '@tanstack/react-query'
import { Eye, X } from 'lucide-react'
import { useState } from 'react'
import { Unexplained } from '../changes/Unexplained.tsx'
import { api, inForm } from '../office/api.ts'
import { to } from '../shell/route.ts'
import { IconButton } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { LongField, TextField } from '../ui/Form.tsx'
import { Entry } from '../ui/Headings.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { Scroller } from '../ui/Scroller.tsx'
import { moment } from '../ui/time.ts'
import { count } from '../ui/words.ts'
import { Container } from './Container.tsx'

export function ProjectPage({ name }: { name: string }) {
  const { folder, instructions, views, roles, connections, container, jobs } = useSuspenseQuery(
    api.projects.get.queryOptions({ name }),
  ).data
  const [asking, setAsking] = useState<'instructions' | 'view'>()
  const [typed, setTyped] = useState('')
  const close = () => setAsking(undefined)
  const change = useMutation(api.projects.change.mutationOptions())
  const save = useMutation(api.projects.change.mutationOptions({ ...inForm, onSuccess: close }))

  function ask(what: typeof asking, text: string) {
    save.reset()
    setTyped(text)
    setAsking(what)
  }
  async function addView() {
    if (!window.desktop) return ask('view', '')
    const chosen = await window.desktop.chooseFolder()
    if (chosen) change.mutate({ name, views: [...views, chosen] })
  }

  return (
    <Scroller label="Project" className="px-10 pt-6.5 pb-10">
      <div className="max-w-3xl">
        <h2 className="font-serif text-title">{name}</h2>
        <p className="mt-0.5 mb-6 text-small text-ink-3">
          Its files are in <span className="select-all">{folder}</span>
        </p>
        <Unexplained area={`projects/${name}`} />
        <Entry name="Instructions">
          {instructions ? (
            <Markdown>{instructions}</Markdown>
          ) : (
            <p className="pt-0.5 text-ink-3">None yet. Say what holds for every job here.</p>
          )}
          <button type="button" className="link mt-2 text-small" onClick={() => ask('instructions', instructions)}>
            Edit the instructions
          </button>
        </Entry>
        <Entry name="Your folders">
          {views.length === 0 && (
            <p className="pt-0.5 text-ink-3">Jobs here can read a folder of yours, and never change it.</p>
          )}
          <ul>
            {views.map((view) => (
              <li key={view} className="flex items-center gap-2 py-0.5">
                <Eye className="text-ink-3" />
                <span className="min-w-0 grow">{view}</span>
                <span className="shrink-0 text-caption text-ink-3">Read only</span>
                <IconButton
                  icon={X}
                  label={`Close ${view}`}
                  className="*:size-3.5"
                  onClick={() => change.mutate({ name, views: views.filter((other) => other !== view) })}
                />
              </li>
            ))}
          </ul>
          <button type="button" className="link mt-2 text-small" onClick={() => void addView()}>
            Let it read a folder
          </button>
        </Entry>
        <Entry name="Roles">
          <p className="flex flex-wrap gap-x-4 pt-0.5">
            {roles.length === 0 && (
              <span className="text-ink-3">Choose this project in a brief, or in a role’s personnel file.</span>
            )}
            {roles.map(({ id, title }) => (
              <a key={id} className="link" href={to('team', id)}>
                {title}
              </a>
            ))}
          </p>
        </Entry>
        <Entry name="Connections">
          <p className="pt-0.5">
            {connections.join(', ') || <span className="text-ink-3">None</span>}
            <a className="link ml-3 text-small" href={to('connections')}>
              Change that
            </a>
          </p>
        </Entry>
        <Container name={name} container={container} />
        <Entry name="Changes">
          {jobs.length === 0 && <p className="pt-0.5 text-ink-3">No job has changed a file here yet.</p>}
          <ul className="-mx-2">
            {jobs.map((job) => (
              <li key={job.id}>
                <a
                  href={to('team', job.role, job.id, 'changes')}
                  className="flex h-8 items-center gap-3 rounded-control px-2 hover:bg-sunken"
                >
                  <span className="grow truncate">{job.title}</span>
                  <span className="shrink-0 text-caption text-ink-3">
                    {job.roleTitle} · {count(job.files, 'file')} · {moment(job.at)}
                  </span>
                </a>
              </li>
            ))}
          </ul>
        </Entry>
      </div>
      {asking === 'instructions' && (
        <FormDialog
          wide
          title={`Instructions for ${name}`}
          about="Every job in this project is given them. No role can change them."
          action="Save the instructions"
          request={save}
          submit={() => save.mutate({ name, instructions: typed })}
          onClose={close}
        >
          <LongField
            label="Instructions"
            placeholder="The site is live at example.com. Write British English."
            value={typed}
            onValue={setTyped}
          />
        </FormDialog>
      )}
      {asking === 'view' && (
        <FormDialog
          title="Let it read a folder"
          about={`Every job in ${name} can then read all that is in it, and change nothing.`}
          action="Let it read"
          request={save}
          submit={() => save.mutate({ name, views: [...views, typed] })}
          onClose={close}
        >
          <TextField required label="Folder" placeholder="~/Documents/Price lists" value={typed} onValue={setTyped} />
        </FormDialog>
      )}
    </Scroller>
  )
}
