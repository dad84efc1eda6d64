import { APIError } from '@anthropic-ai/sdk'
import { trouble, troubleWithModel } from '../../office/models/trouble.ts'
import type { Trouble } from '../../office/runs/steps.ts'

/** The model will not get any further with this job, however often it is tried. */
export class DeadEnd extends Error {}

export function troubleOf(error: unknown): Trouble {
  if (error instanceof DeadEnd) return trouble('fail', error.message)
  if (!(error instanceof APIError))
    return trouble('retry', `The model's answer broke off (${error instanceof Error ? error.message : String(error)}).`)
  const { status, headers, message } = error as APIError
  const said = (error.error as { error?: { type?: string; message?: string } } | undefined)?.error
  return troubleWithModel({ status, message, ...said, retryAfter: headers?.get('retry-after') })
}
