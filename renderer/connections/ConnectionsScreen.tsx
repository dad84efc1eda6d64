import { useMutation, useSuspenseQuery } from '@tanstack/react-query'
import { Folder, GitBranch, Globe, type LucideIcon, Mail, Plug, Plus } from 'lucide-react'
import { useState } from 'react'
import { api, inForm } from '../office/api.ts'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { Empty } from '../ui/Empty.tsx'
import { PageHeading } from '../ui/Headings.tsx'
import { Menu } from '../ui/Menu.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Scroller } from '../ui/Scroller.tsx'
import { Tile } from '../ui/Tile.tsx'
import { type Connection, ConnectionDialog, type Kind } from './ConnectionDialog.tsx'
import { Leavers } from './Leavers.tsx'
import { Uses } from './Uses.tsx'

const icons: Record<string, LucideIcon> = { email: Mail, folder: Folder, git: GitBranch, http: Globe, wordpress: Globe }

export function ConnectionsScreen() {
  const kinds = useSuspenseQuery(api.connections.kinds.queryOptions()).data
  const connections = useSuspenseQuery(api.connections.list.queryOptions()).data
  const [adding, setAdding] = useState<Kind>()
  const add = (
    <Menu
      items={kinds.map((kind) => ({
        key: kind.kind,
        name: kind.title,
        icon: icons[kind.kind] ?? Plug,
        choose: () => setAdding(kind),
      }))}
    >
      <Button icon={Plus} tone={connections.length > 0 ? 'plain' : 'filled'}>
        Add a connection
      </Button>
    </Menu>
  )
  return (
    <Scroller label="Connections" className="flex flex-col px-10 pt-6.5 pb-10">
      <div className="max-w-3xl">
        <PageHeading
          title="Connections"
          about="The ways out of the office. Roles never see a password, and send nothing unsigned."
        >
          {connections.length > 0 && add}
        </PageHeading>
      </div>
      {connections.length > 0 ? (
        <ul className="card mt-6 max-w-3xl divide-y">
          {connections.map((connection) => (
            <Row
              key={connection.name}
              connection={connection}
              kind={kinds.find(({ kind }) => kind === connection.kind)}
            />
          ))}
        </ul>
      ) : (
        <Empty icon={Plug} title="Nothing is connected" action={add}>
          Add your email so that roles can propose messages, or a folder so that they can propose to publish files.
        </Empty>
      )}
      {connections.some(({ kind }) => kind === 'email') && <Leavers />}
      {adding && (
        <ConnectionDialog
          kind={adding}
          taken={connections.map(({ name }) => name)}
          onClose={() => setAdding(undefined)}
        />
      )}
    </Scroller>
  )
}

function Row({ connection, kind }: { connection: Connection; kind: Kind | undefined }) {
  const { name } = connection
  const [asking, setAsking] = useState<'change' | 'remove'>()
  const test = useMutation(api.connections.test.mutationOptions(inForm))
  const remove = useMutation(api.connections.remove.mutationOptions(inForm))
  function close() {
    setAsking(undefined)
    test.reset()
  }
  return (
    <li aria-label={name} className="grid grid-cols-1 gap-3 p-4">
      <div className="flex items-center gap-2">
        <Tile size="large" icon={icons[connection.kind] ?? Plug} />
        <div className="ml-1 min-w-0 grow">
          <p className="font-medium">{name}</p>
          <p className="truncate text-small text-ink-3">
            {kind?.title} · {Object.values(connection.settings)[0]}
          </p>
        </div>
        <Button disabled={test.isPending} onClick={() => test.mutate({ name })}>
          {test.isPending ? 'Testing…' : 'Test'}
        </Button>
        {kind && <Button onClick={() => setAsking('change')}>Change</Button>}
        <Button tone="quiet" onClick={() => setAsking('remove')}>
          Remove
        </Button>
      </div>
      <Uses connection={connection} />
      {test.isSuccess && <Notice tone="good">It works. Nothing was sent.</Notice>}
      {test.error && <Notice tone="bad">{test.error.message}</Notice>}
      {asking === 'change' && kind && <ConnectionDialog kind={kind} connection={connection} onClose={close} />}
      {asking === 'remove' && (
        <FormDialog
          danger
          title={`Remove ${name}?`}
          about="Nothing can go out through it any more, and the office forgets any password."
          action={`Remove ${name}`}
          request={remove}
          submit={() => remove.mutate({ name })}
          onClose={close}
        />
      )}
    </li>
  )
}
