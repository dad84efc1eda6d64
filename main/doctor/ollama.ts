import { z } from 'zod'
import { findProgram } from '../office/runs/environment.ts'

const tags = z.object({ models: z.array(z.object({ name: z.string() })) })

export interface Ollama {
  url: string
  /** Null if it is installed, but does not answer. */
  models: string[] | null
}

/** Asks its server only where the owner has installed it, or has said where it is. */
export async function findOllama(env: NodeJS.ProcessEnv): Promise<Ollama | null> {
  if (!env.OLLAMA_HOST && !findProgram(env, 'ollama')) return null
  const host = (env.OLLAMA_HOST || '127.0.0.1').replace(/^(?:0\.0\.0\.0|(?=:\d))/, '127.0.0.1')
  const url = host.includes('://') ? host.replace(/\/$/, '') : `http://${host}${/:\d+$/.test(host) ? '' : ':11434'}`
  try {
    const answer = await fetch(`${url}/api/tags`, { signal: AbortSignal.timeout(2000) })
    return { url, models: tags.parse(await answer.json()).models.map(({ name }) => name) }
  } catch {
    return { url, models: null }
  }
}
