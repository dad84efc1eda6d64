import { Area, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts'
import { figure, when, type Series } from './wording.ts'

interface Row {
  at: string | number
  past?: number | undefined
  test?: number | undefined
  forecast?: number
  band?: [number, number]
}

const [ink, faint, accent] = ['var(--color-ink)', 'var(--color-ink-3)', 'var(--color-accent)']

/** Enough of the past to take in the test, and not so much that the forecast is a sliver. */
function rowsOf({ history, points, backtest }: Series, actuals: (number | null)[]): Row[] {
  const tests = new Map(backtest?.points.map(({ at, value }) => [at, value]))
  const past = history.slice(-Math.max(4 * points.length, 36))
  return [
    ...past.map(({ at, value }, index): Row => ({
      at,
      past: value,
      test: tests.get(at),
      ...(index === past.length - 1 && { forecast: value, band: [value, value] }),
    })),
    ...points.map(({ at, value, low, high }, step): Row => ({
      at,
      past: actuals[step] ?? undefined,
      forecast: value,
      band: [low, high],
    })),
  ]
}

export default function Chart({ series, actuals }: { series: Series; actuals: (number | null)[] }) {
  const rows = rowsOf(series, actuals)
  const last = series.history.at(-1)?.at
  const axis = { axisLine: false, tickLine: false, tick: { fill: faint, fontSize: 12 } }
  const still = { isAnimationActive: false, activeDot: false }
  const ring = { r: rows.length > 150 ? 1.5 : 2.5, stroke: accent, strokeWidth: 1.25, fill: 'var(--color-card)' }
  return (
    <ComposedChart
      responsive
      data={rows}
      title={`${series.name}, so far and forecast`}
      className="size-full"
      margin={{ top: 22, right: 8 }}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis {...axis} dataKey="at" minTickGap={48} tickFormatter={(at: Row['at']) => when(at, series.step, true)} />
      <YAxis
        {...axis}
        width="auto"
        domain={['auto', 'auto']}
        tickFormatter={(value: number) => value.toLocaleString('en')}
      />
      <ReferenceLine
        x={last}
        stroke={faint}
        strokeDasharray="2 3"
        label={{ value: 'Last figure', position: 'top', ...axis.tick }}
      />
      <Area {...still} dataKey="band" stroke="none" fill={accent} fillOpacity={0.14} />
      <Line {...still} dataKey="past" stroke={ink} strokeWidth={1.75} dot={false} />
      <Line {...still} dataKey="test" stroke="none" dot={ring} />
      <Line {...still} dataKey="forecast" stroke={accent} strokeWidth={1.75} strokeDasharray="5 4" dot={false} />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--color-edge)' }}
        content={({ label }) => {
          const row = rows.find(({ at }) => at === label)
          return row && <Reading row={row} step={series.step} ahead={row.at !== last} />
        }}
      />
    </ComposedChart>
  )
}

function Reading({ row: { at, past, test, forecast, band }, step, ahead }: { row: Row; step: string; ahead: boolean }) {
  return (
    <div role="status" className="rounded-control border border-edge bg-card px-3 py-2 text-small shadow-lift">
      <p className="text-caption text-ink-3">{when(at, step)}</p>
      {past !== undefined && <p className="font-semibold">{figure(past)}</p>}
      {test !== undefined && <p>Test forecast {figure(test)}</p>}
      {ahead && forecast !== undefined && band && (
        <p>
          Forecast <b className="font-semibold">{figure(forecast)}</b> ({figure(band[0])} to {figure(band[1])})
        </p>
      )}
    </div>
  )
}
