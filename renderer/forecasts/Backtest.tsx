import { CircleCheck, TriangleAlert } from 'lucide-react'
import { useState } from 'react'
import { Badge, type Status } from '../ui/Badge.tsx'
import { Dialog, DialogHeading } from '../ui/Dialog.tsx'
import { Scroller } from '../ui/Scroller.tsx'
import { count } from '../ui/words.ts'
import { figure, steps, when, type Forecast, type Series } from './wording.ts'

export function trustIn(beatsNaive: boolean | null): Status {
  if (beatsNaive) return { tone: 'good', icon: CircleCheck, word: 'Beats the simple guess' }
  return {
    tone: 'warn',
    icon: TriangleAlert,
    word: beatsNaive === null ? 'Not tested' : 'No better than a simple guess',
  }
}

export function Backtest({ forecast: { series, record } }: { forecast: Forecast }) {
  const { backtest, step } = series
  return (
    <section
      aria-label="Has it been right before?"
      className="card grid grow content-start justify-items-start gap-3 p-5 text-small"
    >
      <h2 className="-mb-2 text-body font-semibold">Has it been right before?</h2>
      {backtest ? <Tested backtest={backtest} step={step} /> : <p className="text-ink-2">{series.assessment}</p>}
      {record && (
        <p className="w-full border-t pt-3 text-ink-2">
          Real figures have come for {count(record.forecasts, 'earlier forecast')} of this series. The average miss was{' '}
          {figure(record.error)}, and {record.insideBand} of {record.figures} fell inside the likely range.
        </p>
      )}
    </section>
  )
}

function Tested({ backtest, step }: { backtest: NonNullable<Series['backtest']>; step: string }) {
  const { points, error, naiveError, naiveSeason, beatsNaive, coverage } = backtest
  const [open, setOpen] = useState(false)
  const bar = (name: string, miss: number, colour: string) => (
    <div className="w-full">
      <p className="flex justify-between gap-3">
        {name} <b className="font-semibold">{figure(miss)}</b>
      </p>
      <div
        className={`mt-1.5 h-2 rounded-xs ${colour}`}
        style={{ width: `${(100 * miss) / (Math.max(error, naiveError) || 1)}%` }}
      />
    </div>
  )
  return (
    <>
      <p className="text-ink-3">
        Average miss over {count(points.length, 'past figure')} that it had not seen. Shorter is better.
      </p>
      {bar('This forecast', error, 'bg-accent')}
      {bar(
        `Simple guess: ${naiveSeason > 1 ? `as ${steps(naiveSeason, step)} before` : 'no change'}`,
        naiveError,
        'bg-control',
      )}
      <Badge status={trustIn(beatsNaive)}>
        {beatsNaive ? `Beats the simple guess by ${Math.round(100 * (1 - error / naiveError))}%` : undefined}
      </Badge>
      <p className="text-ink-2">
        {Math.round(coverage * points.length)} of the {points.length} fell inside the likely range.
      </p>
      <button type="button" className="link" onClick={() => setOpen(true)}>
        See each one
      </button>
      {open && (
        <Dialog title="Test forecasts" className="max-w-xl" onClose={() => setOpen(false)}>
          <div className="p-7 pb-3">
            <DialogHeading title="Test forecasts" about="Each was made without seeing the real figure." />
          </div>
          <Scroller label="Test forecasts" className="px-7 pb-7">
            <table className="w-full text-right text-small tabular-nums [&_tr>*]:py-1.5 [&_tr>:first-child]:text-left">
              <thead className="label">
                <tr>
                  {['When', 'Real', 'Forecast', 'Likely range'].map((name) => (
                    <th key={name} className="font-medium">
                      {name}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {points.map(({ at, actual, value, low, high }) => (
                  <tr key={at} className="border-t">
                    <td>{when(at, step)}</td>
                    <td>{figure(actual)}</td>
                    <td>{figure(value)}</td>
                    <td>
                      {figure(low)} to {figure(high)}
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </Scroller>
        </Dialog>
      )}
    </>
  )
}
