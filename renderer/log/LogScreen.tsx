import { useMutation } from '@tanstack/react-query'
import { useVirtualizer } from '@tanstack/react-virtual'
import { ScrollText, ShieldCheck } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { api, client, type Outputs } from '../office/api.ts'
import { usePages } from '../office/usePages.ts'
import { to } from '../shell/route.ts'
import { Tag } from '../ui/Badge.tsx'
import { Button, LinkButton } from '../ui/Button.tsx'
import { Empty } from '../ui/Empty.tsx'
import { PageHeading } from '../ui/Headings.tsx'
import { Notice } from '../ui/Notice.tsx'
import { clockWithSeconds, day } from '../ui/time.ts'
import { capital, count } from '../ui/words.ts'

type Line = Outputs['log']['list'][number]

/** With `line`, it begins there. */
export function LogScreen({ job, line }: { job?: string; line?: number }) {
  const before = line && line + 1
  const { rows, more } = usePages(api.log.list.queryKey({ job, before }), 200, (page) =>
    client.log.list.query({ ...page, job, before: page.before ?? before }),
  )
  const verify = useMutation(api.log.verify.mutationOptions())
  const verdict = verify.data
  return (
    <div className="flex min-w-0 grow flex-col">
      <div className="grid gap-4 px-10 pt-6.5 pb-5">
        <PageHeading
          title="Log"
          about={
            job
              ? 'What happened in one job, newest first.'
              : 'All that happened, newest first. Each line seals the one before it, so that a change would show.'
          }
        >
          {(job || line) && (
            <LinkButton tone="quiet" href={to('log')}>
              Show everything
            </LinkButton>
          )}
          <Button icon={ShieldCheck} disabled={verify.isPending} onClick={() => verify.mutate()}>
            {verify.isPending ? 'Verifying…' : 'Verify the log'}
          </Button>
        </PageHeading>
        {verdict?.ok === true && (
          <Notice tone="good">The log is whole: {count(verdict.lines, 'line')}, each sealed to the one before.</Notice>
        )}
        {verdict?.ok === false && (
          <Notice tone="bad">
            The log has been changed at line {verdict.brokenAt}. Do not rely on it from there on.
          </Notice>
        )}
      </div>
      {rows.length === 0 ? (
        <Empty
          icon={ScrollText}
          title="Nothing has happened yet"
          action={<LinkButton href={to('team')}>Set up your team</LinkButton>}
        >
          Every brief, signature and receipt will be written down here.
        </Empty>
      ) : (
        <Lines opened={line} lines={rows} more={more} />
      )}
    </div>
  )
}

function Lines({
  lines,
  more,
  opened: atFirst,
}: {
  opened: number | undefined
  lines: Line[]
  more: (() => void) | undefined
}) {
  const frame = useRef<HTMLElement>(null)
  const [open, setOpen] = useState(atFirst)
  // oxlint-disable-next-line react/incompatible-library -- the screens are not built with the React Compiler
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => frame.current,
    getItemKey: (index) => lines[index]!.seq,
    estimateSize: () => 37,
    overscan: 12,
  })
  const items = list.getVirtualItems()
  const nearEnd = (items.at(-1)?.index ?? 0) > lines.length - 40
  useEffect(() => {
    if (nearEnd) more?.()
  }, [nearEnd, more])

  return (
    <section ref={frame} aria-label="Lines of the log" className="min-h-0 grow overflow-y-auto border-t bg-card">
      <ol className="relative" style={{ height: list.getTotalSize() }}>
        {items.map(({ key, index, start }) => {
          const line = lines[index]!
          const opened = line.seq === open
          return (
            <li
              key={key}
              ref={list.measureElement}
              data-index={index}
              className="absolute inset-x-0 border-b text-small"
              style={{ top: start }}
            >
              <button
                type="button"
                aria-expanded={opened}
                onClick={() => setOpen(opened ? undefined : line.seq)}
                className="grid h-9 w-full grid-cols-[11rem_8rem_minmax(0,1fr)_auto] items-center gap-3 px-10 max-lg:grid-cols-[8rem_6rem_minmax(0,1fr)] max-lg:*:last:hidden text-left -outline-offset-2 hover:bg-sunken"
              >
                <span className="truncate text-ink-3 tabular-nums">{`${day(line.at)} ${clockWithSeconds(line.at)}`}</span>
                <span className="truncate font-medium">{line.actorTitle}</span>
                <span className="truncate">{line.text}</span>
                <Tag>{capital(line.kind)}</Tag>
              </button>
              {opened && <Detail line={line} />}
            </li>
          )
        })}
      </ol>
    </section>
  )
}

function Detail({ line }: { line: Line }) {
  return (
    <div className="grid grid-cols-1 gap-2 bg-paper px-10 py-4">
      <p className="whitespace-pre-wrap">{line.text}</p>
      {line.detail && (
        <pre className="font-mono text-caption whitespace-pre-wrap text-ink-2">
          {JSON.stringify(JSON.parse(line.detail), null, 2)}
        </pre>
      )}
      <p className="text-caption text-ink-3">
        Line {line.seq} · seal <span className="font-mono">{line.hash}</span>
      </p>
      {line.job && (
        <a className="link justify-self-start" href={to('log', line.job)}>
          Show only this job
        </a>
      )}
    </div>
  )
}
