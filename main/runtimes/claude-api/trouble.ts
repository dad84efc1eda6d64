import { APIError } from '@anthropic-ai/sdk'
import type { Trouble } from '../../office/runs/steps.ts'

/** The model will not get any further with this job, however often it is tried. */
export class DeadEnd extends Error {}

const DEFAULT_DELAY_MS = 60_000

/** A failure in the owner's words, and whether waiting or trying again can help. */
export function troubleOf(error: unknown): Trouble {
  // What another try can mend lies with the provider.
  const trouble = (remedy: Trouble['remedy'], text: string): Trouble => ({
    kind: 'trouble',
    remedy,
    outage: remedy === 'retry',
    text: text.slice(0, 2000),
  })
  if (error instanceof DeadEnd) return trouble('fail', error.message)
  if (!(error instanceof APIError))
    return trouble('retry', `The model's answer broke off (${error instanceof Error ? error.message : String(error)}).`)
  const { status, headers } = error as APIError
  const { type, message = error.message } =
    (error.error as { error?: { type?: string; message?: string } } | undefined)?.error ?? {}
  if (type === 'office_refusal') return trouble(status === 502 ? 'retry' : 'fail', message)
  if (status === 429 || status === 529 || type === 'overloaded_error' || type === 'rate_limit_error') {
    const afterMs = Math.min(Number(headers?.get('retry-after')) * 1000 || DEFAULT_DELAY_MS, 3_600_000)
    return {
      ...trouble('delay', status === 429 ? "The model's rate limit was reached." : 'The model is overloaded.'),
      afterMs,
    }
  }
  if (status === 401 || status === 403)
    return trouble('fail', `The model's key was refused (${message}). Enter a valid one in Settings.`)
  if (status === 402 || /credit balance/i.test(message))
    return trouble('fail', "The model's account has no credit left. Add some, then send the job back.")
  if (status === 404)
    return trouble('fail', `The model was not found (${message}). Check "model" in the personnel file.`)
  return trouble(
    status && status < 500 && status !== 408 ? 'fail' : 'retry',
    `The model answered with an error: ${message}`,
  )
}
