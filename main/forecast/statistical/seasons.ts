// Finds the cycles of a series. The periodogram in augurs is too coarse for this: it reads a day of hours as 23.
import { mean, sum } from '../mean.ts'

const LONGEST = 400
const MOST = 3
/** In standard deviations. A search through hundreds of lengths needs far stronger evidence than a calendar's few. */
const EVIDENCE = { expected: 2.3, searched: 4.5 }

type Cycle = { length: number; pattern: number[]; strength: number; evidence: number }

/** `expected` are the lengths that the calendar suggests, such as 7 and 365 for days. The result is shortest first. */
export function findSeasons(past: number[], expected: number[] = []): number[] {
  let rest = past.slice(-8 * LONGEST)
  const noise = 1e-18 * sum(rest.map((value) => value * value))
  const found: number[] = []
  const take = ({ length, pattern }: Cycle) => {
    found.push(length)
    rest = rest.map((value, i) => value - pattern[i % length]!)
  }

  for (const length of expected.filter((length) => length > 1 && 2 * length <= rest.length)) {
    const cycle = measure(rest, length, noise)
    if (cycle.evidence > EVIDENCE.expected && cycle.strength > 0) take(cycle)
  }
  // Where the calendar explains the series, a further length is more often an accident than a cycle.
  const lengths = found.length > 0 ? 0 : Math.min(LONGEST, Math.floor(rest.length / 3)) - 1
  let candidates = Array.from({ length: lengths }, (_, i) => i + 2)
  while (found.length < MOST) {
    const cycles = candidates
      .map((length) => measure(rest, length, noise))
      .filter(({ evidence, strength }) => evidence > EVIDENCE.searched && strength > 0.1)
    if (cycles.length === 0) break
    const best = cycles.reduce((a, b) => (b.strength > a.strength ? b : a))
    // A multiple of a cycle, give or take a step, fits about as well as the cycle itself.
    const divides = (length: number) => 2 * length <= best.length + 1 && (best.length + 1) % length <= 2
    const cycle = cycles.find(({ length, strength }) => divides(length) && strength > 0.7 * best.strength) ?? best
    take(cycle)
    candidates = candidates.filter((length) => length > cycle.length && length % cycle.length === 0)
  }
  return found
}

function measure(values: number[], length: number, noise: number): Cycle {
  const detrended = withoutTrend(values, length)
  const { pattern, rest, explained, unexplained } = splitByPhase(detrended, length)
  if (explained <= noise) return { length, pattern, strength: 0, evidence: 0 }
  // The share of the variation that the pattern predicts for a cycle that it has not seen.
  const strength = 1 - unexplained / (1 - length / values.length) ** 2 / (explained + unexplained)

  // A series that wanders fits any pattern by chance. With its memory taken out, an F-test applies.
  let lagged = 0
  for (let i = 1; i < rest.length; i++) lagged += rest[i]! * rest[i - 1]!
  const memory = lagged / (unexplained + noise)
  const whitened = splitByPhase(
    detrended.slice(1).map((value, i) => value - memory * detrended[i]!),
    length,
  )
  const [between, within] = [length - 1, values.length - 1 - length]
  const f = whitened.explained / between / ((whitened.unexplained + noise) / within)
  // Paulson's approximation turns F into standard deviations.
  const [a, b, root] = [2 / (9 * between), 2 / (9 * within), Math.cbrt(f)]
  return { length, pattern, strength, evidence: ((1 - b) * root - (1 - a)) / Math.sqrt(b * root * root + a) }
}

function splitByPhase(values: number[], length: number) {
  const level = mean(values)
  const pattern = Array.from({ length }, (_, phase) => {
    let [total, count] = [0, 0]
    for (let i = phase; i < values.length; i += length, count++) total += values[i]!
    return total / count - level
  })
  let [explained, unexplained] = [0, 0]
  const rest = values.map((value, i) => {
    const seasonal = pattern[i % length]!
    explained += seasonal ** 2
    unexplained += (value - level - seasonal) ** 2
    return value - level - seasonal
  })
  return { pattern, rest, explained, unexplained }
}

/** Takes away a moving average of one cycle, carried on in a straight line at both ends. */
function withoutTrend(values: number[], length: number): number[] {
  const averages = [mean(values.slice(0, length))]
  for (let i = length; i < values.length; i++)
    averages.push(averages.at(-1)! + (values[i]! - values[i - length]!) / length)
  const last = averages.length - 1
  return values.map((value, i) => {
    const at = i - (length >> 1)
    if (at < 0) return value - averages[0]! - (at * (averages[length]! - averages[0]!)) / length
    if (at <= last) return value - averages[at]!
    return value - averages[last]! - ((at - last) * (averages[last]! - averages[last - length]!)) / length
  })
}
