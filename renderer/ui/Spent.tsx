import { dollars } from './words.ts'

export function Spent({ usd, cap }: { usd: number; cap: number }) {
  return (
    <div className="text-small text-ink-3">
      <p className="flex justify-between gap-2">
        Spent today
        <span>
          <b className="font-medium text-ink">{dollars(usd)}</b> of {dollars(cap)}
        </span>
      </p>
      <div className="mt-2 h-1 overflow-hidden rounded-full bg-edge">
        <div
          className={`h-full rounded-full ${usd < cap ? 'bg-ink-2' : 'bg-bad'}`}
          style={{ width: `${usd < cap ? (100 * usd) / cap : 100}%` }}
        />
      </div>
    </div>
  )
}
