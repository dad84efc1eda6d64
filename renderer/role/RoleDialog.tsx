import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, inForm, queryClient } from '../office/api.ts'
import type { PersonnelFile } from '../office/views.ts'
import { go } from '../shell/route.ts'
import { FormDialog } from '../ui/Dialog.tsx'
import { CheckField, ChoiceField, LongField, TextField } from '../ui/Form.tsx'

const texts = [
  'title',
  'delivers',
  'instructions',
  'reportsTo',
  'reviewer',
  'department',
  'project',
  'runtime',
  'model',
  'command',
] as const
type Text = (typeof texts)[number]

const models = { '': 'The usual one', haiku: 'Haiku: quick and cheap', sonnet: 'Sonnet', opus: 'Opus: for hard work' }

const duties = [
  ['review', 'It reviews what other roles want to send, before you see it'],
  ['observer', 'It observes: it reads what other roles did, and tells you what it notices'],
  ['overview', 'It is the overview: it reads every report and answers your questions, but changes nothing'],
] as const

/** Hires a role or, given its file, changes it. What the form does not show stays as it is. */
export function RoleDialog({ file, onClose }: { file?: PersonnelFile; onClose: () => void }) {
  const others = useQuery(api.roles.list.queryOptions()).data?.filter((role) => role.id !== file?.id) ?? []
  const runtimes = useQuery(api.roles.runtimes.queryOptions()).data ?? []
  const ready = useQuery(api.models.runtimes.queryOptions()).data?.find((runtime) => runtime.ready)?.name
  const [typed, setTyped] = useState<Partial<Record<Text, string>>>(file ?? { runtime: ready ?? 'claude-api' })
  const [dayUsd, setDayUsd] = useState(String(file?.budget.dayUsd ?? ''))
  const [duty, setDuty] = useState(file?.duty)
  const [watches, setWatches] = useState(file?.watches)
  const [reviewResults, setReviewResults] = useState(file?.reviewResults)
  const [unrestricted, setUnrestricted] = useState(file?.sandbox === 'none')
  const save = useMutation(
    api.roles.save.mutationOptions({
      ...inForm,
      async onSuccess() {
        await queryClient.invalidateQueries(api.roles.pathFilter())
        onClose()
        if (!file) go('team')
      },
    }),
  )

  const field = (name: Text) => ({
    value: typed[name] ?? '',
    onValue: (value: string) => setTyped({ ...typed, [name]: value }),
  })
  const options = (choices: (readonly [string, string])[]) =>
    [...new Map(choices)].map(([value, name]) => (
      <option key={value} value={value}>
        {name}
      </option>
    ))
  const colleagues = others.map(({ id, title }) => [id, title] as const)
  const isProgram = typed.runtime === 'command'

  function submit() {
    const filled: typeof typed = Object.fromEntries(texts.map((name) => [name, typed[name]?.trim() || undefined]))
    const program = isProgram
      ? { sandbox: unrestricted ? ('none' as const) : undefined }
      : { command: undefined, sandbox: undefined }
    const budget = { ...file?.budget, dayUsd: dayUsd ? Number(dayUsd) : undefined }
    save.mutate({
      id: file?.id,
      file: { name: filled.title ?? '', ...file, ...filled, duty, watches, reviewResults, budget, ...program },
    })
  }

  return (
    <FormDialog
      wide
      title={file ? `Edit ${file.title}’s personnel file` : 'Add a role'}
      about={!file && 'A role is an employee, defined by what it delivers.'}
      action={file ? 'Save the file' : 'Add the role'}
      request={save}
      submit={submit}
      onClose={onClose}
    >
      <div className="grid grid-cols-[1fr_2fr] gap-4">
        <TextField required label="Name" placeholder="Support" {...field('title')} />
        <TextField label="Delivers" placeholder="Replies to customers, ready to sign" {...field('delivers')} />
      </div>
      <LongField
        label="Instructions"
        placeholder="What you would tell a new colleague on their first day."
        {...field('instructions')}
      />
      <div className="grid grid-cols-2 gap-4">
        {others.length > 0 && (
          <>
            <ChoiceField label="Reports to" {...field('reportsTo')}>
              {options([['', 'You'], ...colleagues])}
            </ChoiceField>
            <ChoiceField label="Reviewed by" {...field('reviewer')}>
              {options([['', 'The office’s reviewer, if it has one'], ...colleagues])}
            </ChoiceField>
          </>
        )}
        <ChoiceField label="Runs on" {...field('runtime')}>
          {options(
            runtimes.filter(({ name }) => name !== 'script' || file?.script).map(({ name, title }) => [name, title]),
          )}
        </ChoiceField>
        {typed.runtime === 'claude-api' && (
          <ChoiceField label="Model" {...field('model')}>
            {options([[file?.model ?? '', file?.model ?? ''], ...Object.entries(models)])}
          </ChoiceField>
        )}
        {isProgram && (
          <div className="col-span-2 grid gap-2">
            <LongField
              required
              label="Command"
              className="field field-sizing-content font-mono text-small"
              {...field('command')}
            />
            <CheckField
              label="Run it with no sandbox. It can then do whatever you can on this computer."
              checked={unrestricted}
              onChecked={setUnrestricted}
            />
          </div>
        )}
        <div className="col-span-2 grid grid-cols-3 gap-4">
          <TextField label="Department" {...field('department')} />
          <TextField label="Project" placeholder="A shared folder" {...field('project')} />
          <TextField
            type="number"
            min={0}
            step={0.01}
            label="Dollars a day, at most"
            placeholder="As in Settings"
            value={dayUsd}
            onValue={setDayUsd}
          />
        </div>
        <CheckField
          label="Its results are reviewed too, by its lead unless it has a reviewer"
          checked={reviewResults ?? false}
          onChecked={(on) => setReviewResults(on || undefined)}
        />
        {duties.map(([one, label]) => (
          <CheckField
            key={one}
            label={label}
            checked={duty === one}
            onChecked={(on) => setDuty(on ? one : undefined)}
          />
        ))}
        {duty === 'observer' && (
          <fieldset className="col-span-2 flex flex-wrap gap-x-4 gap-y-1 pl-6">
            <legend className="mb-1 text-small text-ink-3">Whose work it reads</legend>
            {colleagues.map(([id, title]) => (
              <CheckField
                key={id}
                label={title}
                checked={watches?.includes(id) ?? true}
                onChecked={(on) =>
                  setWatches([
                    ...(watches ?? others.map((other) => other.id)).filter((other) => other !== id),
                    ...(on ? [id] : []),
                  ])
                }
              />
            ))}
          </fieldset>
        )}
      </div>
    </FormDialog>
  )
}
