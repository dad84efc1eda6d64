import { z } from 'zod'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { keep, recall } from './settings.ts'

export const vendorSchema = z.enum(['anthropic', 'openai', 'local'])

export type Vendor = z.infer<typeof vendorSchema>

const keys = { anthropic: 'the Anthropic key', openai: 'the OpenAI key', local: "the local model's key" }

const variables: Partial<Record<Vendor, string>> = { anthropic: 'ANTHROPIC_API_KEY', openai: 'OPENAI_API_KEY' }

/** Any server that speaks Anthropic's Messages API, such as Ollama or llama.cpp. */
export const localModelSchema = z.object({
  url: z.url({ protocol: /^https?$/, error: 'must be an address such as http://localhost:11434' }).max(500),
  model: z.string().trim().min(1, 'needs the name of a model').max(200),
  /** How many tokens the server keeps. Some drop the oldest in silence, so we compact before that. */
  contextTokens: z.int().min(4096).default(32_768),
})

export type LocalModel = z.infer<typeof localModelSchema>

export interface ModelAccess {
  /** Without the closing /v1. */
  baseUrl: string
  key: string | undefined
  /** The owner gave the address, so it may need no key. */
  custom: boolean
}

export function localModel(office: Office): LocalModel | undefined {
  return recall<{ local?: LocalModel }>(office, 'models')?.local
}

export function setLocalModel(office: Office, local: LocalModel | undefined): void {
  office.store.transaction(() => {
    // A key is for one server, and must not follow the setting to another.
    if (local?.url !== localModel(office)?.url) office.secrets.set(keys.local, undefined)
    keep(office, 'models', { local })
    const text = local ? `Set the local model: ${local.model} at ${local.url}` : 'Removed the local model'
    log(office, { actor: 'owner', kind: 'settings', text })
  })
}

/** A key entered in Settings comes before one in the environment. */
export function modelAccess(office: Office, vendor: Vendor): ModelAccess {
  const { secrets, env } = office
  const given = { anthropic: env.ANTHROPIC_BASE_URL, openai: env.OPENAI_BASE_URL, local: localModel(office)?.url }[
    vendor
  ]
  return {
    baseUrl: (given || `https://api.${vendor}.com`).replace(/(?:\/v1)?\/*$/, ''),
    key: secrets.get(keys[vendor]) ?? (env[variables[vendor] ?? ''] || undefined),
    custom: Boolean(given),
  }
}

export function hasAccess(office: Office, vendor: Vendor): boolean {
  return vendor === 'local'
    ? localModel(office) !== undefined
    : modelKeySource(office, vendor) !== 'none' || modelAccess(office, vendor).custom
}

/** How a runtime that speaks this vendor's API would reach a model, if it can. */
export function accessInWords(office: Office, vendor: Vendor): string | undefined {
  if (modelKeySource(office, vendor) !== 'none') return 'It uses your key.'
  if (hasAccess(office, vendor)) return `It uses the model at ${modelAccess(office, vendor).baseUrl}.`
  return vendor === 'anthropic' && localModel(office) ? 'It uses your local model.' : undefined
}

/** Who answers a Messages request for this model. */
export function vendorOf(office: Office, model: string): Vendor {
  const local = localModel(office)
  return local && (model === local.model || !model.startsWith('claude')) ? 'local' : 'anthropic'
}

export function modelKeySource(
  { secrets, env }: Office,
  vendor: Vendor = 'anthropic',
): 'settings' | 'environment' | 'none' {
  return secrets.has(keys[vendor]) ? 'settings' : env[variables[vendor] ?? ''] ? 'environment' : 'none'
}

export function setModelKey(office: Office, key: string | undefined, vendor: Vendor = 'anthropic'): void {
  office.store.transaction(() => {
    office.secrets.set(keys[vendor], key)
    log(office, { actor: 'owner', kind: 'settings', text: `${key ? 'Entered' : 'Removed'} ${keys[vendor]}` })
  })
}

/** The secrets in the owner's environment, which are blotted out like those in the store. */
export function modelSecretsIn(env: NodeJS.ProcessEnv): string[] {
  return [...Object.values(variables), 'CLAUDE_CODE_OAUTH_TOKEN'].flatMap((name) => env[name] ?? [])
}
