import Anthropic from '@anthropic-ai/sdk'
import { ENDS_A_JOB } from '../../office/tools/tool.ts'
import type { ContentBlockParam, Message, MessageParam } from '@anthropic-ai/sdk/resources/messages'
import type { EmittedStep } from '../../office/runs/steps.ts'
import type { ToolDefinition } from '../../office/tools/definitions.ts'
import { doorToken, doorUrl, emit, show } from '../door.ts'
import { failedCall, useTools } from './tools.ts'
import { DeadEnd, troubleOf } from './trouble.ts'

export interface Assignment {
  model: string
  system: string
  tools: ToolDefinition[]
  /** The turns of the job's earlier runs. */
  history: MessageParam[]
  prompt: string
  /** The job still has a wait open, so the run may end without a report. */
  waiting: boolean
}

const MAX_TOKENS = 16_000
const MOST_TURNS = 200

/** How often in a row the model is prodded after a turn that got nothing done. */
const MOST_PRODS = 2

/** The SDK backs off between tries and honours retry-after. Past these, the office delays the whole job. */
const TRIES = 4

/** Returns the run's exit code. */
export async function carryOut(assignment: Assignment): Promise<number> {
  try {
    await work(assignment)
    return 0
  } catch (error) {
    const trouble = troubleOf(error)
    show(`\n${trouble.text}\n`)
    await emit(trouble)
    return 1
  }
}

async function work({ model, system, tools, history, prompt, waiting }: Assignment): Promise<void> {
  const client = new Anthropic({ baseURL: doorUrl('/'), apiKey: doorToken(), maxRetries: TRIES - 1 })
  const messages = [...history]
  let unsaved = messages.length
  /** A prompt is stored only with its answer, so a run that is tried again is not told the same thing twice. */
  const save = (...steps: EmittedStep[]): Promise<void> => {
    const turns = messages.slice(unsaved).map((turn): EmittedStep => ({ kind: 'turn', turn }))
    unsaved = messages.length
    return emit(...turns, ...steps)
  }
  const tell = (...content: ContentBlockParam[]): void => void messages.push({ role: 'user', content })
  const lost = callsIn(history.at(-1)).map((call) =>
    failedCall(call, 'The run was interrupted here. This call may or may not have taken effect.'),
  )
  tell(...lost, { type: 'text', text: prompt })

  for (let turn = 0, prods = 0; turn < MOST_TURNS; turn++) {
    const stream = client.messages.stream({
      model,
      max_tokens: MAX_TOKENS,
      // One cache mark after the tools and instructions, shared by all of the role's jobs, and one that follows the history.
      system: [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }],
      cache_control: { type: 'ephemeral' },
      tools: tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema })),
      messages,
    })
    const answer = await stream.on('text', show).finalMessage()
    const prod = prodAfter(answer)
    // A call that was cut off has half its input, and must not be carried out or kept.
    const content = answer.content.filter((block) =>
      block.type === 'text' ? block.text.trim() : !(prod && block.type === 'tool_use'),
    )
    if (content.length > 0) messages.push({ role: 'assistant', content })
    const text = content
      .flatMap((block) => (block.type === 'text' ? block.text : []))
      .join('\n')
      .trim()
    await save(...(text ? [{ kind: 'say' as const, text: text.slice(0, 100_000) }] : []))
    if (answer.stop_reason === 'pause_turn') continue

    const calls = callsIn({ role: 'assistant', content })
    if (calls.length > 0) {
      const { results, next } = await useTools(calls, tools)
      tell(...results)
      await save()
      if (next === 'end') return
      waiting ||= next === 'may end'
      prods = 0
    } else if (waiting && !prod) {
      return
    } else if (++prods <= MOST_PRODS) {
      const last = tools.find((tool) => ENDS_A_JOB.has(tool.name))?.name
      tell({
        type: 'text',
        text: prod ?? `Nobody reads replies. Carry on with your tools, or finish by calling ${last}.`,
      })
    } else {
      throw new DeadEnd(
        prod
          ? "The model's answers kept being cut off. Split the job."
          : `The model stopped without a report. Its last words: ${text.slice(0, 500)}`,
      )
    }
  }
  throw new DeadEnd(`The model took ${MOST_TURNS} turns without finishing, which is the limit of one run.`)
}

function callsIn(message: MessageParam | undefined): Anthropic.ToolUseBlockParam[] {
  return Array.isArray(message?.content)
    ? message.content.flatMap((block) => (block.type === 'tool_use' ? block : []))
    : []
}

/** What to tell a model whose answer is unusable as it stands. */
function prodAfter({ stop_reason: reason }: Message): string | undefined {
  switch (reason) {
    case 'end_turn':
    case 'stop_sequence':
    case 'tool_use':
    case 'pause_turn':
    case null:
      return undefined
    case 'max_tokens':
      return 'Your answer was cut off at the length limit, and no tool was called. Go on in smaller steps.'
    case 'schema_enforcement_failed':
      return 'Your answer did not fit the schema, and no tool was called. Try again.'
    case 'refusal':
      throw new DeadEnd('The model declined to do this job. Reword the brief, or choose another model.')
    case 'model_context_window_exceeded':
      throw new DeadEnd("The job no longer fits in the model's context. Split it into smaller ones.")
  }
}
