import { useSuspenseQuery } from '@tanstack/react-query'
import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useDeferredValue } from 'react'
import { ApprovalCard } from '../approvals/ApprovalCard.tsx'
import { api } from '../office/api.ts'
import { useLine } from '../office/live.ts'
import { readRoute, to } from '../shell/route.ts'
import { Badge } from '../ui/Badge.tsx'
import { Boundary } from '../ui/Boundary.tsx'
import { SectionHeading } from '../ui/Headings.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Scroller } from '../ui/Scroller.tsx'
import { verdicts } from '../ui/statuses.ts'
import { weekdayAndDate } from '../ui/time.ts'
import './phone.css'

/** All that a paired phone shows: Today to read, and approvals to sign. */
export function PhoneDesk({ hash }: { hash: string }) {
  const { screen, ids } = readRoute(useDeferredValue(hash))
  const id = screen === 'approvals' ? ids[0] : undefined
  const lost = useLine() === 'lost'
  return (
    <main className="phone flex min-w-0 grow flex-col bg-paper">
      {lost && <Notice tone="warn">The office cannot be reached. This page keeps trying.</Notice>}
      <Boundary resetOn={`${id} ${lost}`}>{id ? <Approval id={id} /> : <Today />}</Boundary>
    </main>
  )
}

function Approval({ id }: { id: string }) {
  const waiting = useSuspenseQuery(api.approvals.open.queryOptions()).data.filter((one) => one.needsOwner)
  const place = waiting.findIndex((one) => one.id === id)
  return (
    <>
      <nav className="flex items-center justify-between pr-4 text-small text-ink-3">
        <a href={to('today')} className="flex h-11 items-center gap-1 px-3 text-body font-medium text-accent">
          <ChevronLeft />
          Today
        </a>
        {place >= 0 && `${place + 1} of ${waiting.length}`}
      </nav>
      <div className="flex min-h-0 grow">
        <ApprovalCard key={id} id={id} next={waiting.find((one) => one.id !== id)?.id} />
      </div>
    </>
  )
}

function Today() {
  const today = useSuspenseQuery(api.overview.today.queryOptions(undefined, { staleTime: 0 })).data
  const row = 'px-4 py-3'
  const told = (items: { text: string }[]) =>
    items.map(({ text }, n) => (
      <li key={n} className={`${row} text-ink-2`}>
        {text}
      </li>
    ))
  return (
    <Scroller label="Today" className="px-4 py-6">
      <p className="text-small text-ink-3">Report from Overview · {weekdayAndDate(today.at)}</p>
      <h1 className="mt-1 font-serif text-title">{today.headline}</h1>
      <Section title="To sign">
        {today.decide.flatMap((one) =>
          one.kind === 'approval' ? (
            <li key={one.approval.id}>
              <a href={to('approvals', one.approval.id)} className={`${row} flex items-center gap-3`}>
                <span className="min-w-0 grow">
                  <span className="block font-medium">{one.approval.title}</span>
                  <span className="text-small text-ink-3">{one.approval.roleTitle}</span>
                </span>
                <ChevronRight className="text-accent" />
              </a>
            </li>
          ) : (
            []
          ),
        )}
      </Section>
      <Section title="Waiting at your desk">{told(today.decide.filter(({ kind }) => kind !== 'approval'))}</Section>
      <Section title="Stuck">{told(today.stuck)}</Section>
      <Section title="Done">
        {today.done.map(({ job, kind, text }) => (
          <li key={job} className={row}>
            <Badge status={verdicts[kind]} />
            <p className="mt-1 text-ink-2">{text}</p>
          </li>
        ))}
      </Section>
      <Section title="Also noticed">
        {told(today.findings.map(({ text, role }) => ({ text: text.replace(` (${role})`, '') })))}
      </Section>
    </Scroller>
  )
}

function Section({ title, children }: { title: string; children: ReactNode[] }) {
  if (children.length === 0) return null
  return (
    <section aria-label={title} className="mt-6">
      <SectionHeading title={title} />
      <ul className="card divide-y">{children}</ul>
    </section>
  )
}
