import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { Command } from 'cmdk'
import { Mail, ScrollText, Search, Signature, SquareKanban } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { type ReactNode, useRef, useState } from 'react'
import { api, type Outputs } from '../office/api.ts'
import { to } from '../shell/route.ts'
import { day } from '../ui/time.ts'
import { useCommands } from './commands.ts'

type Hit = Outputs['search']['find']['hits'][number]

const sources = {
  approvals: { name: 'Approvals', icon: Signature, at: ({ id }: Hit) => to('approvals', id!) },
  jobs: { name: 'Jobs', icon: SquareKanban, at: ({ id, role }: Hit) => to('team', role!, id!) },
  letters: { name: 'Letters', icon: Mail, at: ({ id }: Hit) => to('inbox', id!) },
  log: { name: 'Log', icon: ScrollText, at: ({ seq }: Hit) => to('log', String(seq)) },
}

const FEW = 4
const MANY = 50

function useHits(text: string, limit: number) {
  const options = { gcTime: 0, placeholderData: keepPreviousData }
  const quick = useQuery(api.search.find.queryOptions({ text, limit }, options))
  const behind = quick.data?.whole === false
  const whole = useQuery(api.search.find.queryOptions({ text, limit, wait: true }, { gcTime: 0, enabled: behind })).data
  return {
    hits: text ? ((whole ?? quick.data)?.hits ?? []) : [],
    reading: behind && !whole,
    settled: !quick.isFetching,
  }
}

export function PaletteDialog({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState('')
  const [limit, setLimit] = useState(FEW)
  const commands = useCommands(typed)
  const { hits, reading, settled } = useHits(typed.trim(), limit)
  const groups = [...Map.groupBy(hits, ({ source }) => source)]
  // Results come after the keys that asked for them, so the choice falls back to the first that is there.
  const [moved, setMoved] = useState('')
  const keys = [...commands.map(({ key }) => key), ...hits.map(({ source, seq }) => `${source} ${seq}`)]
  const chosen = moved === 'more' || keys.includes(moved) ? moved : (keys[0] ?? '')
  const [opener] = useState(document.activeElement)
  // Carried out once the palette has let go of the focus, so that a dialog which it opens can take it.
  const after = useRef<() => void>(undefined)
  const choose = (run: () => void) => () => {
    after.current = run
    onClose()
  }
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-30 flex animate-appear items-start justify-center bg-scrim px-6 pt-[12vh]">
          <Dialog.Content
            aria-describedby={undefined}
            onCloseAutoFocus={() => {
              if (opener instanceof HTMLElement) opener.focus()
              after.current?.()
            }}
            className="w-full max-w-2xl overflow-hidden rounded-sheet border bg-card shadow-dialog"
          >
            <Dialog.Title className="sr-only">Find or do</Dialog.Title>
            <Command
              label="Find or do"
              shouldFilter={false}
              vimBindings={false}
              loop
              value={chosen}
              onValueChange={setMoved}
            >
              <div className="flex items-center gap-3 border-b px-5">
                <Search className="text-ink-3" />
                <Command.Input
                  maxLength={500}
                  placeholder="Find a letter, a job or something sent, or say what to do"
                  value={typed}
                  onValueChange={(text) => {
                    setTyped(text)
                    setLimit(FEW)
                    setMoved('')
                  }}
                  className="h-13 grow text-letter outline-none"
                />
              </div>
              <Command.List
                label="Results"
                aria-busy={!settled}
                className="max-h-[62vh] scroll-py-2 overflow-y-auto px-2"
              >
                {commands.length > 0 && (
                  <Group name="Do">
                    {commands.map(({ key, name, icon: Icon, run }) => (
                      <Item key={key} value={key} onSelect={choose(run)}>
                        <Icon className="mt-0.5 text-ink-3" />
                        {name}
                      </Item>
                    ))}
                  </Group>
                )}
                {groups.map(([source, some]) => (
                  <Group key={source} name={sources[source].name}>
                    {some.map((hit) => (
                      <Item
                        key={hit.seq}
                        value={`${source} ${hit.seq}`}
                        onSelect={choose(() => location.assign(sources[source].at(hit)))}
                      >
                        <Found hit={hit} />
                      </Item>
                    ))}
                  </Group>
                ))}
                {limit === FEW && groups.some(([, some]) => some.length === FEW) && (
                  <Item value="more" onSelect={() => setLimit(MANY)}>
                    <span className="pl-7 font-medium text-accent">Show earlier ones</span>
                  </Item>
                )}
              </Command.List>
              <p role="status" className="border-t bg-paper px-5 py-2.5 text-caption text-ink-3">
                {reading
                  ? 'Still reading the newest records. What they hold will appear here.'
                  : keys.length === 0 && settled
                    ? 'Nothing holds all of those words. Try fewer.'
                    : 'The arrow keys choose, Enter opens, Esc closes.'}
              </p>
            </Command>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  )
}

function Group({ name, children }: { name: string; children: ReactNode }) {
  return (
    <Command.Group heading={<span className="label block px-3 pt-3 pb-1">{name}</span>} className="pb-1">
      {children}
    </Command.Group>
  )
}

function Item(props: { value: string; onSelect: () => void; children: ReactNode }) {
  return (
    <Command.Item
      className="flex cursor-pointer gap-3 rounded-control px-3 py-1.75 aria-selected:bg-accent-soft"
      {...props}
    />
  )
}

function Found({ hit: { source, title, about, at, excerpt } }: { hit: Hit }) {
  const { icon: Icon } = sources[source]
  return (
    <>
      <Icon className="mt-0.5 text-ink-3" />
      <div className="min-w-0 grow">
        <p className="flex items-baseline justify-between gap-4">
          <span className="truncate">{title}</span>
          <span className="shrink-0 text-caption text-ink-2">
            {about} · {day(at)}
          </span>
        </p>
        {source !== 'log' && excerpt !== title && <p className="truncate text-small text-ink-2">{excerpt}</p>}
      </div>
    </>
  )
}
