import { initTRPC } from '@trpc/server'
import { z } from 'zod'
import type { Office } from '../../office/office.ts'
import { problemsOf } from '../../office/refusal.ts'

/** What only the program around the office can do. */
export interface Host {
  stop(): Promise<void>
  /** Furnishes an empty office as the sample. Its roles are scripts unless a runtime is given. */
  openSample(runtime?: string): Promise<void>
  sampleSite(): string | undefined
  webhookAddress(): Promise<string | undefined>
}

export interface Context {
  office: Office
  host: Host
}

const trpc = initTRPC.context<Context>().create({
  isDev: false,
  errorFormatter: ({ shape, error }) =>
    error.cause instanceof z.core.$ZodError ? { ...shape, message: `${problemsOf(error.cause)}.` } : shape,
})

export const { router, procedure } = trpc

export const id = z.string().min(1).max(200)
export const byId = z.object({ id })

/** Lists come newest first. For the next page, give the last `seq` as `before`. */
export const page = z.object({ before: z.int().optional(), limit: z.int().min(1).max(5000).default(100) })
