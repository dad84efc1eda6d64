import { z } from 'zod'

export const amountsSetting = z
  .enum(['whole', 'cents'])
  .optional()
  .meta({ title: 'Amounts', choices: { whole: 'As they are written', cents: 'In cents: 1250 means 12.50' } })

const AMOUNT = /^(?:amount|unit_amount|total|price)$/i

function amountsIn(value: unknown, depth = 0): { amount: string; currency: string | undefined }[] {
  if (!value || typeof value !== 'object' || depth > 6) return []
  const fields = Object.entries(value)
  const currency = fields.find(
    ([name, code]) => /^currency(?:_?code)?$/i.test(name) && typeof code === 'string',
  )?.[1] as string | undefined
  return fields.flatMap(([name, inner]: [string, unknown]) => {
    if (!AMOUNT.test(name)) return amountsIn(inner, depth + 1)
    if (typeof inner === 'number' || typeof inner === 'string') return [{ amount: String(inner), currency }]
    return inner && typeof inner === 'object' && 'value' in inner
      ? amountsIn({ ...inner, amount: inner.value }, depth + 1)
      : amountsIn(inner, depth + 1)
  })
}

function show(amount: string, currency: string | undefined, cents: boolean): string {
  if (!/^-?\d{1,15}(?:\.\d+)?$/.test(amount) || !currency || !/^[a-z]{3}$/i.test(currency))
    return [amount, currency, cents && '(in cents)'].filter(Boolean).join(' ').slice(0, 60)
  const digits =
    new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits ?? 2
  const value = Number(amount) / (cents ? 10 ** digits : 1)
  return value.toLocaleString('en', { style: 'currency', currency, maximumFractionDigits: 8 })
}

/** The sums that a request names, in the owner's words. All are given, so that a small one cannot stand in for a large. */
export function amountOf(request: unknown, amounts: z.infer<typeof amountsSetting>): string | undefined {
  const all = amountsIn(request).map(({ amount, currency }) => show(amount, currency, amounts === 'cents'))
  return all.length > 3 ? `${all.length} amounts` : all.join(', ') || undefined
}
