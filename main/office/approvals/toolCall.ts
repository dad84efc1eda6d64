import { z } from 'zod'
import { awaitTurn } from '../files/turns.ts'
import { messageOf, parseOrRefuse, Refusal } from '../refusal.ts'
import { levelFor, toolFor } from '../tools/call.ts'
import { headline } from '../wording.ts'
import { defineAction, NotSent } from './action.ts'
import { fieldsOf } from './preview.ts'

/** A tool call that is allowed only after approval. Once it is signed, the office carries it out with the role's rights. */
export const toolCall = defineAction({
  kind: 'tool.call',
  schema: z.strictObject({ kind: z.literal('tool.call'), tool: z.string(), input: z.record(z.string(), z.unknown()) }),
  target: () => null,
  title: ({ action }) => `Allow ${action.tool}: ${headline(fieldsOf(action.input)[0]?.value ?? '')}`,
  preview: ({ action }) => ({ kind: 'fields', fields: fieldsOf(action.input) }),
  covers: ({ action }) => fieldsOf(action.input).map((field) => field.value),
  async send({ action }, { office, role, job }) {
    const actor = { office, role, job }
    try {
      const tool = toolFor(actor, action.tool)
      const input = parseOrRefuse(tool.input, action.input, `The input of ${tool.name}`)
      await awaitTurn(office, job, tool.name)
      // The personnel file may have changed since, and never wins over a signature.
      await levelFor(actor, tool, input)
      return { result: await tool.run(input, actor), text: tool.step(input, actor) }
    } catch (error) {
      throw error instanceof Refusal ? new NotSent(messageOf(error)) : error
    }
  },
})
