import { basename, join } from 'node:path'
import { z } from 'zod'
import type { Access } from '../../office/connections/connector.ts'
import { connectionName, defineReader } from '../../office/connections/grants.ts'
import { partFields, showFile } from '../../office/documents/reading.ts'
import { writeAs } from '../../office/files/access.ts'
import { pageOf } from '../../office/files/text.ts'
import { Refusal } from '../../office/refusal.ts'
import type { Settings } from './settings.ts'

const term = z
  .string()
  .max(500)
  .regex(/^\P{Cc}*$/u, 'must be one line')

function closed({ imap }: Settings): string | undefined {
  return imap ? undefined : 'That connection has no incoming server. The owner can add one under Connections.'
}

export const mailSearch = defineReader({
  kind: 'email',
  closed,
  name: 'mail_search',
  description: "List the owner's mail, newest first.",
  input: z.strictObject({
    connection: connectionName,
    folder: term.optional().describe('inbox, sent, …'),
    from: term.optional(),
    to: term.optional(),
    subject: term.optional(),
    text: term.optional(),
    since: z.iso.date().optional().describe('YYYY-MM-DD'),
    unread: z.boolean().optional(),
    unanswered: z.boolean().optional(),
  }),
  step: ({ connection }) => `Searched the mail in ${connection}`,
  read: async (query, access: Access<Settings>) => (await import('./reading.ts')).searchMail(access, query),
})

export const mailRead = defineReader({
  kind: 'email',
  closed,
  name: 'mail_read',
  description: 'Read one mail.',
  input: z.strictObject({
    connection: connectionName,
    id: term.min(1),
    folder: term.optional(),
    attachment: term.optional().describe('One to read'),
    ...partFields,
    saveTo: z.string().min(1).max(4096).optional().describe('A folder for its attachments'),
  }),
  step: ({ connection }) => `Read a mail in ${connection}`,
  async read({ id, folder, attachment, offset, page, saveTo }, access: Access<Settings>, call) {
    if (saveTo && call.job.kind === 'review') throw new Refusal('A review writes nothing. Leave saveTo out.')
    const {
      text,
      attachments,
      references: _,
      ...head
    } = await (await import('./reading.ts')).readMail(access, id, folder)
    if (saveTo) for (const { name, bytes } of attachments) writeAs(call, join(saveTo, name), bytes)
    if (attachment) {
      const found = attachments.find(({ name }) => name === basename(attachment))
      if (found) return showFile(call, found.name, found.bytes, { offset, page })
      throw new Refusal(
        `That mail has no ${attachment}. It has: ${attachments.map(({ name }) => name).join(', ') || 'no attachment'}.`,
      )
    }
    return { ...head, ...pageOf(text, offset), attachments: attachments.map(({ name }) => join(saveTo ?? '', name)) }
  },
})
