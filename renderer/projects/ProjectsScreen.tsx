import { useMutation, useSuspenseQuery } from '@tanstack/react-query'
import { Folder, Plus } from 'lucide-react'
import { useState } from 'react'
import { api, inForm, queryClient } from '../office/api.ts'
import { go, to, usePinned } from '../shell/route.ts'
import { Boundary } from '../ui/Boundary.tsx'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { Empty } from '../ui/Empty.tsx'
import { TextField } from '../ui/Form.tsx'
import { PageHeading } from '../ui/Headings.tsx'
import { Queue, QueuePane } from '../ui/Queue.tsx'
import { ProjectPage } from './ProjectPage.tsx'

export function ProjectsScreen({ id }: { id: string | undefined }) {
  const names = useSuspenseQuery(api.projects.list.queryOptions(undefined, { refetchOnMount: 'always' })).data
  const items = names.map((name) => ({ id: encodeURIComponent(name), name }))
  const open = usePinned('projects', id, items[0]?.id)
  const [adding, setAdding] = useState(false)
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      Add a project
    </Button>
  )
  return (
    <>
      {open ? (
        <>
          <QueuePane heading={<PageHeading title="Projects" />}>
            <div className="mt-3 px-6">{add}</div>
            <Queue
              items={items}
              open={open}
              group={() => 'Each is kept apart from the others'}
              href={(item) => to('projects', item.id)}
              row={({ name }) => (
                <>
                  <Folder className="mt-0.5 text-ink-2" />
                  <span className="truncate font-medium">{name}</span>
                </>
              )}
              more={undefined}
            />
          </QueuePane>
          <Boundary resetOn={open}>
            <ProjectPage key={open} name={decodeURIComponent(open)} />
          </Boundary>
        </>
      ) : (
        <Empty icon={Folder} title="No project yet" action={add}>
          A project is a folder that several roles work in, such as your website or your books, with instructions of its
          own.
        </Empty>
      )}
      {adding && <AddProject onClose={() => setAdding(false)} />}
    </>
  )
}

function AddProject({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState('')
  const add = useMutation(
    api.projects.add.mutationOptions({
      ...inForm,
      async onSuccess(added) {
        await queryClient.invalidateQueries(api.projects.list.queryFilter())
        onClose()
        go('projects', added)
      },
    }),
  )
  return (
    <FormDialog
      title="Add a project"
      action="Add the project"
      request={add}
      submit={() => add.mutate({ name })}
      onClose={onClose}
    >
      <TextField required label="Name" placeholder="Website" value={name} onValue={setName} />
    </FormDialog>
  )
}
