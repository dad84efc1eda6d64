import { useSuspenseQuery } from '@tanstack/react-query'
import { Wallet } from 'lucide-react'
import type { ReactNode } from 'react'
import { api } from '../office/api.ts'
import { to } from '../shell/route.ts'
import { LinkButton } from '../ui/Button.tsx'
import { Empty } from '../ui/Empty.tsx'
import { SectionHeading } from '../ui/Headings.tsx'
import { Scroller } from '../ui/Scroller.tsx'
import { fullDate } from '../ui/time.ts'
import { count, dollars } from '../ui/words.ts'

const dateOf = (day = '') => fullDate(new Date(`${day}T12:00`))

export function SpendReport() {
  const { days, roles, briefs, caps } = useSuspenseQuery(api.budgets.report.queryOptions({ days: 30 })).data
  const budgets = <LinkButton href={to('settings')}>Change the budgets</LinkButton>
  if (roles.length === 0) {
    return (
      <Empty icon={Wallet} title="Nothing spent in 30 days" action={budgets}>
        Every request to a model shows here, by day, role and brief. The office spends {dollars(caps.dayUsd)} a day at
        most.
      </Empty>
    )
  }
  const total = days.reduce((sum, day) => sum + day.usd, 0)
  // Local models and subscriptions have no price, so an office that uses only those is drawn in tokens.
  const measure = total > 0 ? 'usd' : 'tokens'
  const most = Math.max(...days.map((day) => day[measure]))
  return (
    <Scroller label="Spending" className="px-6 py-6">
      <div className="grid max-w-5xl grid-cols-2 gap-x-8 gap-y-7">
        <section className="col-span-full">
          <SectionHeading title="By day" note={`${dollars(total)} in 30 days, at list prices`}>
            {budgets}
          </SectionHeading>
          <div className="card p-4">
            <p className="text-caption text-ink-3">{measure === 'usd' ? dollars(most) : count(most, 'token')}</p>
            <ol className="flex h-32 items-end gap-1 border-y">
              {days.map((day) => {
                const label = `${dateOf(day.day)}: ${dollars(day.usd)}, ${count(day.tokens, 'token')}`
                return (
                  <li
                    key={day.day}
                    title={label}
                    className="flex-1 rounded-t-xs bg-ink-2"
                    style={{ height: `${(100 * day[measure]) / most}%` }}
                  >
                    <span className="sr-only">{label}</span>
                  </li>
                )
              })}
            </ol>
            <p className="mt-1 flex justify-between text-caption text-ink-3">
              <span>{dateOf(days[0]?.day)}</span>Today
            </p>
          </div>
        </section>
        <Sums title="By role" rows={roles.map((one) => ({ ...one, href: to('team', one.role) }))} />
        <Sums title="The dearest briefs" rows={briefs.map((one) => ({ ...one, href: to('work', one.job) }))} />
      </div>
    </Scroller>
  )
}

function Sums({
  title,
  rows,
}: {
  title: string
  rows: { href: string; title: ReactNode; usd: number; tokens: number }[]
}) {
  return (
    <section className="min-w-0">
      <SectionHeading title={title} />
      <ul className="card divide-y">
        {rows.map((row) => (
          <li key={row.href} className="flex items-baseline gap-3 px-4 py-2.5">
            <a href={row.href} className="min-w-0 grow truncate rounded-xs hover:underline">
              {row.title}
            </a>
            <span className="shrink-0 text-caption text-ink-3">{count(row.tokens, 'token')}</span>
            <span className="w-16 shrink-0 text-right font-medium tabular-nums">{dollars(row.usd)}</span>
          </li>
        ))}
      </ul>
    </section>
  )
}
