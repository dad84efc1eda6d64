import { Cron } from 'croner'
import { Refusal } from '../refusal.ts'

const DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday']
const EXAMPLES =
  '"every hour", "every weekday at 8:30", "Mondays and Fridays at 5pm", "on the 1st of every month", or cron such as "0 9 * * 1"'

/** When a schedule names days but no time. */
const MORNING = '0 9'

function timeIn(text: string): string | undefined {
  const named = { noon: '0 12', midday: '0 12', midnight: '0 0' }[text]
  const [, hours, minutes = '0', half] = /^(\d{1,2})(?:[:.](\d\d))? ?(?:([ap])\.?m\.?|o'clock|h)?$/.exec(text) ?? []
  if (named || !hours || Number(minutes) > 59 || Number(hours) > (half ? 12 : 23)) return named
  return `${Number(minutes)} ${half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours)}`
}

/** The three fields of cron for the days. */
function daysIn(text: string): string | undefined {
  const words = text
    .replaceAll(/\b(?:every|each|on|the|of|a|and|weekly)\b|,/g, ' ')
    .trim()
    .split(/\s+/)
  const phrase = words.join(' ')
  if (/^(?:|day|daily|morning)$/.test(phrase)) return '* * *'
  if (/^(?:week ?days?|work(?:ing)? ?days?|mon(?:day)? ?(?:to|-) ?fri(?:day)?)$/.test(phrase)) return '* * 1-5'
  if (/^weekends?$/.test(phrase)) return '* * 0,6'
  if (phrase === 'week') return '* * 1'
  const monthly =
    /^(?:(first|last|\d{1,2})(?:st|nd|rd|th)? (?:day )?month|month(?:ly)?(?: (first|last|\d{1,2})(?:st|nd|rd|th)?(?: day)?)?)$/.exec(
      phrase,
    )
  if (monthly) {
    const day = monthly[1] ?? monthly[2] ?? 'first'
    if (Number(day) > 28) throw new Refusal(`Not every month has a day ${day}. Say "on the last day of every month".`)
    return `${{ first: '1', last: 'L' }[day] ?? day} * *`
  }
  const days = words
    .filter((word) => word !== 'week')
    .map((word) => DAYS.findIndex((day) => word.length >= 3 && `${day}s`.startsWith(word)))
  return days.includes(-1) ? undefined : `* * ${days.join()}`
}

function fromWords(text: string): string | undefined {
  if (text === 'hourly') return '0 * * * *'
  if (text === 'weekly') return `${MORNING} * * 1`
  const [, count = '1', unit] = /^every (?:(\d+) )?(minute|min|hour)s?$/.exec(text) ?? []
  if (unit) {
    const whole = unit === 'hour' ? 24 : 60
    if (whole % Number(count) !== 0)
      throw new Refusal(`Every ${count} ${unit}s does not come out even in ${whole}. Choose a number that does.`)
    return unit === 'hour' ? `0 */${count} * * *` : `*/${count} * * * *`
  }
  const [, before = text, at, after = ''] = /^(.*?) ?\bat (.+?)(?: ((?:on|every|each) .+))?$/.exec(text) ?? []
  const [time, days] = [at === undefined ? MORNING : timeIn(at), daysIn(`${before} ${after}`)]
  return time && days && `${time} ${days}`
}

/** The next time after `after` by the clock of the time zone. A time that daylight saving skips or repeats comes once. */
export function nextTime(schedule: string, timezone: string, after: Date): Date {
  const text = schedule.trim().toLowerCase().replaceAll(/\s+/g, ' ').replace(/\.$/, '')
  const pattern = /^[\d*][^ ]*(?: [^ ]+){4}$/.test(text) && text.includes('*') ? text : text && fromWords(text)
  let next: Date | null = null
  try {
    next = pattern ? new Cron(pattern, { timezone }).nextRun(after) : null
  } catch {
    // Told below, in better words than the parser's.
  }
  if (!next) throw new Refusal(`"${schedule}" is no schedule that will come round. Write it like ${EXAMPLES}.`)
  return next
}
