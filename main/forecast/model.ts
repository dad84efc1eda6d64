import type { Forecast } from './request.ts'

/** A forecast of one series: its most likely path, and the band that should hold 80% of what happens. */
export type Prediction = { value: number[]; low: number[]; high: number[] }

/** `past` has no gaps. `seasons` are the lengths of its cycles, in steps, shortest first. */
export type Question = { past: number[]; horizon: number; seasons: number[] }

export type Model = Pick<Forecast, 'model' | 'device' | 'passedOver'> & {
  predict: (questions: Question[]) => Promise<Prediction[]>
}
