import type { Message, MessageParam } from '@anthropic-ai/sdk/resources/messages'

/** Stored among the turns: a later run resumes from the last one. */
export const COMPACTED = 'compacted'

export const ASK_FOR_NOTES =
  'Your context is nearly full, and will be replaced by your notes. Call no tool. Write down what you have done and found, with exact paths, ids and wordings, any messages that still apply, and what is left.'

const KEPT_CHARACTERS = 400
/** A picture costs by its pixels, of which the office sends no more than this much, and not by its bytes. */
const PICTURE_TOKENS = 2500

const isPicture = (value: unknown): boolean =>
  value instanceof Object && 'source' in value && 'type' in value && value.type === 'image'

export function tokensIn({ usage }: Message): number {
  return (
    usage.input_tokens +
    (usage.cache_read_input_tokens ?? 0) +
    (usage.cache_creation_input_tokens ?? 0) +
    usage.output_tokens
  )
}

/** Errs high for prose, and is about right for JSON. */
export function estimateTokens(value: unknown): number {
  return JSON.stringify(value, (_, one: unknown) => (isPicture(one) ? ' '.repeat(3 * PICTURE_TOKENS) : one)).length / 3
}

export function isOverflow(error: unknown): boolean {
  return (
    error instanceof Error &&
    /prompt is too long|context (?:size|length|window)|request_too_large|^413 /i.test(error.message)
  )
}

/** Cuts long tool results and inputs short, the oldest first, until about this many tokens are gone. */
export function abridge(messages: MessageParam[], excess: number): MessageParam[] {
  const shorten = (_: string, value: unknown): unknown => {
    if (excess > 0 && isPicture(value)) {
      excess -= PICTURE_TOKENS
      return { type: 'text', text: '[a picture, left out]' }
    }
    if (typeof value !== 'string' || excess <= 0 || value.length <= KEPT_CHARACTERS) return value
    const kept = Math.max(KEPT_CHARACTERS, Math.floor(value.length - excess * 3))
    excess -= (value.length - kept) / 3
    return `${value.slice(0, kept).toWellFormed()}… [cut short]`
  }
  const abridged = (block: { type: string }): unknown =>
    block.type === 'tool_result' || block.type === 'tool_use' ? JSON.parse(JSON.stringify(block, shorten)) : block
  return messages.map((message) =>
    Array.isArray(message.content) ? ({ ...message, content: message.content.map(abridged) } as MessageParam) : message,
  )
}

/** The job is given again word for word, so that no summary can lose the goal or its limits. */
export function restart(job: string, notes: string): MessageParam {
  return {
    role: 'user',
    content: [{ type: 'text', text: `${job}\n\n# Your own notes on the work so far\n${notes || 'None.'}` }],
  }
}
