const PAGE_CHARACTERS = 60_000

/** One page of a long text, and where the next one starts. */
export function pageOf(text: string, offset = 0): { content: string; nextOffset?: number } {
  const end = offset + PAGE_CHARACTERS
  return { content: text.slice(offset, end).toWellFormed(), ...(end < text.length && { nextOffset: end }) }
}

/** The text of a file, or nothing if it is not text. */
export function textIn(bytes: Buffer): string | undefined {
  return bytes.includes(0) ? undefined : bytes.toString()
}
