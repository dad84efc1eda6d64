// The rhythm of a series' dates: it gives each a place in a row of steps, and says which dates come next.
import { DAY } from './dates.ts'

export type Calendar = {
  /** One step, in words. */
  step: string
  /** The cycles that such a series may well have, in steps. */
  seasons: number[]
  /** The number of the step that a time falls in. Undefined while the business is closed. */
  slot(time: number): number | undefined
  time(slot: number): number
}

const [SECOND, MINUTE, HOUR, WEEK] = [1000, 60_000, 3_600_000, 7 * DAY]
const MONTH = 30.44 * DAY
const units = { week: WEEK, day: DAY, hour: HOUR, minute: MINUTE, second: SECOND }
const usualSteps = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 3, 4, 6, 8, 12].map((count) => count * HOUR),
]

const modulo = (a: number, b: number) => ((a % b) + b) % b
const weekday = (time: number) => new Date(time).getUTCDay()
const isWeekend = (time: number) => weekday(time) % 6 === 0
const counted = (count: number, unit: string) => (count === 1 ? unit : `${count} ${unit}s`)

/** Of equally common values, the one that came first. */
function commonest(values: number[]): number {
  return [...Map.groupBy(values, (value) => value)].reduce((a, b) => (b[1].length > a[1].length ? b : a))[0]
}

/**
 * `times` are distinct and ascending. Undefined if they have no rhythm, or leave most of its steps empty.
 * Where `sparse` is set, empty steps are expected, and times with no rhythm are gathered into days.
 */
export function findCalendar(times: number[], sparse: boolean): Calendar | undefined {
  const gaps = times.slice(1).map((time, i) => rounded(time - times[i]!))
  const gap = commonest(gaps.sort((a, b) => a - b))
  const steps = new Set([gap, gaps[0]!, ...(gap > DAY ? [DAY] : [])])
  const candidates = [...steps].map((step) => ({ step, calendar: () => fixedSteps(times, step) }))
  if (gap >= 27 * DAY) {
    const monthly = { step: MONTH, calendar: () => months(times, Math.round(gap / MONTH)) }
    // Every 28 or 30 days is not every month, but three years of 365 days are still years.
    const isExact = gap < 360 * DAY && gaps.every((other) => other % gap === 0)
    candidates.splice(isExact ? 1 : 0, 0, monthly)
  }

  for (const candidate of candidates) {
    const calendar = candidate.calendar()
    const slots = times.map((time) => calendar.slot(time))
    const onTime = times.filter((time, i) => Math.abs(time - calendar.time(slots[i] ?? NaN)) <= candidate.step / 5)
    const open = slots.filter((slot) => slot !== undefined)
    const filled = new Set(open).size / (open.at(-1)! - open[0]! + 1)
    const enough = sparse && candidate.step >= DAY ? 0.02 : 0.5
    if (onTime.length >= 0.85 * times.length && filled >= enough) return calendar
  }
  if (!sparse) return undefined
  const days = fixedSteps([...new Set(times.map((time) => time - modulo(time, DAY)))], DAY)
  return { ...days, slot: (time) => days.slot(time - modulo(time, DAY)) }
}

/** Figures that are fetched every hour come a few seconds early or late, and a day has 23 hours once a year. */
function rounded(gap: number) {
  if (gap > 0.9 * DAY) return Math.round(gap / DAY) * DAY
  return usualSteps.find((step) => Math.abs(gap - step) <= step / 10) ?? gap
}

function fixedSteps(times: number[], step: number): Calendar {
  const grain = step >= HOUR ? MINUTE : SECOND
  const origin = commonest(times.toReversed().map((time) => modulo(Math.round(time / grain) * grain, step)))
  const [unit, length] = Object.entries(units).find(([, length]) => step % length === 0)!
  const every: Calendar = {
    step: counted(step / length, unit),
    seasons: step > DAY ? [Math.round((365.25 * DAY) / step)] : [],
    slot: (time) => Math.round((time - origin) / step),
    time: (slot) => origin + slot * step,
  }
  return DAY % step === 0 && step >= MINUTE ? openingTimes(every, times, DAY / step) : every
}

/** Leaves out the weekdays and the times of day that the series passes over, as a market or a shop does. */
function openingTimes(every: Calendar, times: number[], perDay: number): Calendar {
  const slots = [...new Set(times.map((time) => every.slot(time)!))]
  const days = [...new Set(slots.map((slot) => Math.floor(slot / perDay)))]
  const span = days.at(-1)! - days[0]! + 1
  const openOnes = (seen: number[], cycle: number, chances: number, judged: (one: number) => boolean) => {
    const counts = Map.groupBy(seen, (one) => modulo(one, cycle))
    const all = Array.from({ length: cycle }, (_, one) => one)
    return all.filter((one) => !judged(one) || (counts.get(one)?.length ?? 0) > chances / 10)
  }
  // One missing Wednesday is a gap. One missing weekend is already a habit.
  const skipsWeekend = span > 7 && !days.some((day) => isWeekend(day * DAY))
  const openDays = openOnes(days, 7, days.length / 7, (day) => span >= 21 || (skipsWeekend && isWeekend(day * DAY)))
  const openHours = openOnes(slots, perDay, days.length, () => days.length >= 3)
  const open = openDays.flatMap((day) => openHours.map((hour) => day * perDay + hour))
  if (open.length === 0) return every

  const ranks = new Map(open.map((slot, rank) => [slot, rank]))
  const perWeek = 7 * perDay
  const isTrading = openDays.length === 5 && !openDays.some((day) => isWeekend(day * DAY))
  return {
    step: perDay === 1 && isTrading ? 'weekday' : every.step,
    seasons: perDay > 1 ? [openHours.length, open.length] : [open.length, Math.round((365.25 * open.length) / 7)],
    slot(time) {
      const slot = every.slot(time)!
      const rank = ranks.get(modulo(slot, perWeek))
      return rank === undefined ? undefined : Math.floor(slot / perWeek) * open.length + rank
    },
    time: (slot) => every.time(Math.floor(slot / open.length) * perWeek + open[modulo(slot, open.length)]!),
  }
}

function months(times: number[], count: number): Calendar {
  const monthOf = (time: number) => new Date(time).getUTCFullYear() * 12 + new Date(time).getUTCMonth()
  const dayIn = (month: number, date: number) => Date.UTC(Math.floor(month / 12), month % 12, date)
  const toWeekday = (time: number, direction: number): number =>
    isWeekend(time) ? toWeekday(time + direction * DAY, direction) : time

  const date = commonest(times.map((time) => new Date(time).getUTCDate()))
  const lastDay = (month: number) => dayIn(month + 1, 0)
  const rules = [
    lastDay,
    (month: number) => Math.min(dayIn(month, date), lastDay(month)),
    (month: number) => toWeekday(lastDay(month), -1),
    (month: number) => toWeekday(dayIn(month, 1), 1),
  ]
  const hits = rules.map((rule) => times.filter((time) => rule(monthOf(time)) === time - modulo(time, DAY)).length)
  const rule = rules[hits.indexOf(Math.max(...hits))]!
  const clock = commonest(times.map((time) => modulo(time, DAY)))
  const origin = commonest(times.map((time) => monthOf(time) % count))
  return {
    step: count === 3 ? 'quarter' : count % 12 === 0 ? counted(count / 12, 'year') : counted(count, 'month'),
    seasons: 12 % count === 0 ? [12 / count] : [],
    slot: (time) => Math.round((monthOf(time) - origin) / count),
    time: (slot) => rule(origin + slot * count) + clock,
  }
}
