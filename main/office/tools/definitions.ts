import { z } from 'zod'
import { isClosedToOverview } from '../overview/role/limits.ts'
import { isListed, levelOf } from '../permissions/permissions.ts'
import { ENDS_A_JOB, type Actor, type Tool } from './tool.ts'

export interface ToolDefinition {
  name: string
  description: string
  inputSchema: { type: 'object'; [keyword: string]: unknown }
  annotations: { readOnlyHint: boolean }
}

export function isOffered({ role, job }: Actor, tool: Tool): boolean {
  if (tool.offeredTo && !tool.offeredTo(job)) return false
  if (isClosedToOverview(role, job, tool)) return false
  if (ENDS_A_JOB.has(tool.name)) return true
  if (job.kind === 'observation') return tool.name === 'finding'
  if ((job.kind === 'review' || role.duty === 'observer') && !tool.readOnly) return false
  const briefTools = job.request.tools?.length ? job.request.tools : undefined
  return (
    isListed({ tools: briefTools }, tool.name) && levelOf(role, { ability: tool.name, otherwise: 'free' }) !== 'never'
  )
}

const definitions = new WeakMap<z.ZodType, ToolDefinition>()

export function definitionsFor(actor: Actor): ToolDefinition[] {
  return actor.office.tools
    .filter((tool) => isOffered(actor, tool))
    .flatMap((tool) => {
      const input = tool.shownTo ? tool.shownTo(actor) : tool.input
      if (!input) return []
      const definition = definitions.get(input) ?? define({ ...tool, input })
      definitions.set(input, definition)
      return definition
    })
}

/** The office enforces limits itself and says so when one is passed. In a definition they would only cost tokens. */
const UNSAID = [
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minimum',
  'maximum',
  'pattern',
  'format',
  'additionalProperties',
  'propertyNames',
]

function define(tool: Tool): ToolDefinition {
  const { $schema: _, ...schema } = z.toJSONSchema(tool.input, {
    io: 'input',
    override: ({ jsonSchema }) => {
      for (const keyword of UNSAID) delete jsonSchema[keyword]
      // A constant says its own type.
      if ('const' in jsonSchema) delete jsonSchema.type
    },
  })
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: { ...schema, type: 'object' },
    annotations: { readOnlyHint: tool.readOnly ?? false },
  }
}
