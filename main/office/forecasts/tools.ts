import { z } from 'zod'
import { writeAs } from '../files/access.ts'
import { stricter } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'
import { roleNamed } from '../roles/roles.ts'
import { levelFor, toolFor } from '../tools/call.ts'
import { defineTool } from '../tools/tool.ts'
import { parseAddress, rememberFetched } from '../web/addresses.ts'
import { shorten } from '../wording.ts'
import { forecasts } from './arm.ts'
import { suggest } from './catalogue.ts'

const line = z.string().trim().min(1).max(200)

const suggestion = z.strictObject({
  forecast: line,
  action: line,
  why: z.string().trim().min(1).max(2000),
  until: line.describe('ISO 8601'),
  effect: line.optional(),
  cost: line.optional(),
  role: line.optional().describe('Who would do it'),
})

function endOf(until: string): string {
  // A bare day holds to its end.
  const time = /^\d{4}-\d\d-\d\d/.test(until) ? Date.parse(until.length === 10 ? `${until}T23:59:59` : until) : NaN
  if (time > Date.now()) return new Date(time).toISOString()
  throw new Refusal(`until: give a day or a time that lies ahead, in ISO 8601. It is now ${new Date().toISOString()}.`)
}

export const suggestTool = defineTool({
  name: 'suggest',
  description: "Add what a forecast suggests to the owner's action catalogue. The same action renews your entry.",
  input: suggestion,
  offeredTo: (job) => job.kind === 'work',
  shownTo: (actor) => (forecasts(actor) ? suggestion : undefined),
  step: ({ action }) => `Suggested: ${action}`,
  run: ({ until, role, ...rest }, call) =>
    suggest(call, { ...rest, until: endOf(until), role: role && roleNamed(call.office, role).id }),
})

const transfer = z.strictObject({ url: z.string().min(1).max(4096), path: z.string().min(1).max(4096) })

/** A model that copied a thousand figures from a page into a file would cost much, and get some wrong. */
export const downloadTool = defineTool({
  name: 'download',
  description: 'Save what a web address gives, such as figures, as a file.',
  input: transfer,
  shownTo: (actor) => (forecasts(actor) ? transfer : undefined),
  subjects: ({ url }) => [url],
  // It is a fetch and a write, so it is allowed no further than either.
  level: async ({ url, path }, actor) =>
    stricter(
      await levelFor(actor, toolFor(actor, 'fetch'), { url }),
      await levelFor(actor, toolFor(actor, 'write'), { path, content: '' }),
    ),
  step: ({ url, path }) => `Saved ${url} as ${path}`,
  async run({ url, path }, call) {
    const { download } = await import('../web/download.ts')
    const address = parseAddress(url)
    const got = await download(call, address, !call.run)
    if (got.status >= 300) throw new Refusal(`${url} answered ${got.status}, so ${path} was left as it is.`)
    rememberFetched(call, address)
    writeAs(call, path, got.bytes)
    return { path, bytes: got.bytes.length, ...(/^text\/|json/.test(got.type) && { start: shorten(got.text(), 400) }) }
  },
})
