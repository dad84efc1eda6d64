export interface Tokens {
  /** Input that was neither read from the cache nor written to it. */
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
}

/** Dollars for these tokens, or nothing for a model with no price, such as a local one. */
export type Price = (tokens: Tokens) => number | undefined

/** A Claude model that is newer than the price list is priced as the latest of its family, rather than as free. */
const latestPriced: Record<string, string> = {
  fable: 'claude-fable-5-1',
  mythos: 'claude-fable-5-1',
  opus: 'claude-opus-5-5',
  sonnet: 'claude-sonnet-5-5',
  haiku: 'claude-haiku-5-5',
}

export async function priceOf(model: string): Promise<Price> {
  const { calcPrice } = await import('@pydantic/genai-prices')
  // Open models share their names with hosted ones, but cost nothing on the owner's machine.
  const providerId = model.startsWith('claude')
    ? 'anthropic'
    : /^(?:gpt-\d|o\d|codex)/.test(model)
      ? 'openai'
      : undefined
  if (!providerId) return () => undefined
  const standIn = latestPriced[model.split('-')[1] ?? ''] ?? (providerId === 'openai' ? 'gpt-5' : latestPriced.opus)
  return ({ input, output, cacheRead, cacheWrite }) => {
    const usage = {
      input_tokens: input + cacheRead + cacheWrite,
      output_tokens: output,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
    }
    return (calcPrice(usage, model, { providerId }) ?? calcPrice(usage, standIn ?? model, { providerId }))?.total_price
  }
}

/** What counts against a cap on tokens. One read from the cache is a tenth of the work, and counts as a tenth. */
export function counted({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheWrite + Math.ceil(cacheRead / 10)
}
