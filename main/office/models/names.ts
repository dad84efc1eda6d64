import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import type { Role } from '../roles/roles.ts'
import { hasAccess, localModel } from '../settings/model.ts'

export const claudeModels = {
  sonnet: 'claude-sonnet-5-6',
  opus: 'claude-opus-5-6',
  haiku: 'claude-haiku-5-5',
  fable: 'claude-fable-5-2',
}

const aliases = new Map([...Object.entries(claudeModels), ['inherit', claudeModels.sonnet]])

/** Whether the role names no model, or only a size of Claude. */
export function leavesModelOpen({ model = 'inherit' }: Role): boolean {
  return aliases.has(model.toLowerCase())
}

/** The model of a role that speaks the Messages API. In an office with only a local model, that one stands in for all. */
export function messagesModelOf(office: Office, role: Role): string {
  const { model = 'inherit', title } = role
  const local = localModel(office)
  const anthropic = hasAccess(office, 'anthropic')
  if (local && (model === 'local' || (!anthropic && leavesModelOpen(role)))) return local.model
  if (model === 'local')
    throw new Refusal(`${title} needs a local model. Set one up in Settings, then send the job back.`)
  if (anthropic || (local && !model.startsWith('claude'))) return aliases.get(model.toLowerCase()) ?? model
  throw new Refusal(
    `${title} needs an Anthropic key. Enter one in Settings, or set ANTHROPIC_API_KEY, then send the job back.`,
  )
}
