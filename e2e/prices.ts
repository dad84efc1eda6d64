/** Hourly prices with a daily cycle and a little noise, as CSV: the same for the same hour, however many are asked for. */
export function prices(hours, { column = 'price', level = 100 } = {}) {
  const rows = Array.from({ length: hours }, (_, hour) => {
    const price = level + hour / 20 + 20 * Math.sin((2 * Math.PI * hour) / 24) + 3 * Math.sin(hour * hour)
    return `${new Date(Date.UTC(2026, 2, 2, hour)).toISOString()},${price.toFixed(2)}`
  })
  return [`time,${column}`, ...rows].join('\n')
}
