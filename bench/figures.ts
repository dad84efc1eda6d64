/** One measurement of ours beside its floor, both taken in this run. */
export interface Figure {
  name: string
  unit: string
  ours: number
  floor?: number
  target?: { text: string; met: boolean }
}

export type Suite = (report: (figure: Figure) => void) => Promise<void>

export function report({ name, unit, ours, floor, target }: Figure): void {
  const show = (value: number): string =>
    `${value.toFixed(Number.isInteger(value) || value >= 100 ? 0 : value >= 1 ? 1 : 3)} ${unit}`
  const columns = [
    name.padEnd(58),
    show(ours).padStart(12),
    (floor === undefined ? '' : `floor ${show(floor)}`).padStart(20),
  ]
  console.log(`  ${columns.join('')}  ${target ? `${target.met ? 'met' : 'MISSED'}: ${target.text}` : ''}`.trimEnd())
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN
}

export function median(values: number[]): number {
  return percentile(values, 0.5)
}

/** Milliseconds on the wall clock, which other processes can read too. */
export function wallClock(): number {
  return performance.timeOrigin + performance.now()
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}
