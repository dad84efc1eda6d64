import { lazy, Suspense } from 'react'
import { capital } from '../ui/words.ts'
import { Backtest } from './Backtest.tsx'
import { Device } from './Device.tsx'
import type { Forecast } from './wording.ts'

const Chart = lazy(() => import('./Chart.tsx'))

const legend = {
  'So far': 'w-4 border-t-2 border-ink',
  'Test forecasts': 'size-1.75 rounded-full border border-accent',
  Forecast: 'w-4 border-t-2 border-dashed border-accent',
  'Likely range, 8 in 10': 'h-2.5 w-4 rounded-xs bg-accent/15',
}

export function ForecastView({ forecast }: { forecast: Forecast }) {
  const { series, actuals, ran } = forecast
  const notes = [...series.notes, ...ran.notes]
  return (
    <div className="mt-6 grid gap-4 xl:grid-cols-[minmax(0,1fr)_20rem]">
      <section aria-label="Chart" className="card flex min-w-0 flex-col p-5 pb-3">
        <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-caption text-ink-2">
          <h2 className="grow text-body font-semibold text-ink">
            {capital(series.name)}
            {series.step !== 'step' && ` per ${series.step}`}
          </h2>
          {Object.entries(legend).map(([name, mark]) => (
            <span key={name} className="flex items-center gap-1.5">
              <span className={mark} />
              {name}
            </span>
          ))}
        </div>
        <div className="relative mt-2 min-h-80 grow">
          <div className="absolute inset-0">
            <Suspense>
              <Chart series={series} actuals={actuals} />
            </Suspense>
          </div>
        </div>
        {notes.length > 0 && <p className="max-h-20 overflow-y-auto py-1 text-caption text-ink-3">{notes.join(' ')}</p>}
      </section>
      <div className="flex flex-col gap-4">
        <Backtest forecast={forecast} />
        <Device forecast={forecast} />
      </div>
    </div>
  )
}
