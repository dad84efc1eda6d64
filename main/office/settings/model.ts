import { log } from '../log/log.ts'
import type { Office } from '../office.ts'

const KEY = 'the Anthropic key'

/** A key entered in Settings comes before one in the environment. */
export function modelAccess({ secrets, env }: Office): { baseUrl: string; key: string | undefined } {
  return {
    baseUrl: (env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com').replace(/\/+$/, ''),
    key: secrets.get(KEY) ?? (env.ANTHROPIC_API_KEY || undefined),
  }
}

export function modelKeySource({ secrets, env }: Office): 'settings' | 'environment' | 'none' {
  return secrets.has(KEY) ? 'settings' : env.ANTHROPIC_API_KEY ? 'environment' : 'none'
}

export function setModelKey(office: Office, key: string | undefined): void {
  office.store.transaction(() => {
    office.secrets.set(KEY, key)
    log(office, { actor: 'owner', kind: 'settings', text: `${key ? 'Entered' : 'Removed'} ${KEY}` })
  })
}
