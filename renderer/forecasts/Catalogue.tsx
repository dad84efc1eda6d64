import { useMutation, useSuspenseQuery } from '@tanstack/react-query'
import { X } from 'lucide-react'
import { useState } from 'react'
import { writeBrief } from '../brief/writing.ts'
import { api, type Outputs } from '../office/api.ts'
import { to } from '../shell/route.ts'
import { Badge } from '../ui/Badge.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { SectionHeading } from '../ui/Headings.tsx'
import { jobStates } from '../ui/statuses.ts'
import { moment } from '../ui/time.ts'
import { trustIn } from './Backtest.tsx'
import { figure } from './wording.ts'

type Suggestion = Outputs['catalogue']['list'][number]

export function Catalogue() {
  const all = useSuspenseQuery(api.catalogue.list.queryOptions()).data
  const [whole, setWhole] = useState(false)
  const current = all.filter(
    ({ standing, jobState }) => standing === 'open' || (jobState && !['done', 'stopped'].includes(jobState)),
  )
  const shown = whole ? all : current
  return (
    <section aria-label="Action catalogue" className="mt-7">
      <SectionHeading title="Action catalogue" note="What you could do about it">
        {all.length > current.length && (
          <button type="button" className="link" onClick={() => setWhole(!whole)}>
            {whole ? 'Hide earlier ones' : 'Show earlier ones'}
          </button>
        )}
      </SectionHeading>
      {shown.length === 0 ? (
        <p className="card px-5 py-4 text-small text-ink-2">
          Nothing is suggested just now. A role can watch your figures and add to this: set up the{' '}
          <a className="link" href={to('work', 'templates')}>
            hourly forecast
          </a>
          .
        </p>
      ) : (
        <div className="card overflow-x-auto">
          <table className="w-full text-left text-small [&_tr>*]:px-2.5 [&_tr>:first-child]:pl-5">
            <thead className="label">
              <tr className="h-9 *:font-medium">
                <th>Action</th>
                <th>Likely effect</th>
                <th>What that rests on</th>
                <th>Holds until</th>
                <th>
                  <span className="sr-only">Your decision</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {shown.map((one) => (
                <Row key={one.id} suggestion={one} />
              ))}
            </tbody>
          </table>
        </div>
      )}
    </section>
  )
}

function Row({ suggestion }: { suggestion: Suggestion }) {
  const { action, why, effect, cost, makerTitle, forecast, series, beatsNaive, assessment, score, until } = suggestion
  return (
    <tr className="border-t *:py-3">
      <td className="w-2/5 wrap-anywhere">
        <p className="text-body font-medium">{action}</p>
        <p className="text-ink-3">
          {makerTitle}: “{why}”
        </p>
      </td>
      <td className="wrap-anywhere">
        {effect ?? <span className="text-ink-3">Not known</span>}
        {cost && <p className="text-ink-3">Costs {cost}</p>}
      </td>
      <td>
        <a className="link" href={to('forecasts', forecast)}>
          {series}
        </a>
        <p title={assessment}>
          <Badge bare status={trustIn(beatsNaive)} />
        </p>
        {score && (
          <p className="text-ink-3">
            Missed by {figure(score.error)}; {score.insideBand} of {score.figures} in range
          </p>
        )}
      </td>
      <td className="whitespace-nowrap">{moment(until)}</td>
      <td>
        <div className="flex items-center justify-end gap-1.5">
          <Decision suggestion={suggestion} />
        </div>
      </td>
    </tr>
  )
}

function Decision({ suggestion }: { suggestion: Suggestion }) {
  const { id, action, why, role, makerTitle, assessment, standing, job, jobState } = suggestion
  const dismiss = useMutation(api.catalogue.dismiss.mutationOptions())
  if (job && jobState) {
    return (
      <a href={to('work', job)} className="hover:underline">
        <Badge bare status={jobStates[jobState === 'checking' ? 'working' : jobState]} />
      </a>
    )
  }
  if (standing !== 'open') return <span className="text-ink-3">{standing === 'expired' ? 'Expired' : 'Dismissed'}</span>
  const goal = `${action}\n\n${makerTitle} suggested this: “${why}”\n\nThe forecast behind it: ${assessment}`
  return (
    <>
      <Button
        aria-label={`Draft a brief: ${action}`}
        onClick={() => writeBrief(role ?? undefined, { id, brief: { title: action, goal } })}
      >
        Draft a brief
      </Button>
      <IconButton icon={X} label={`Dismiss: ${action}`} onClick={() => dismiss.mutate({ id })} />
    </>
  )
}
