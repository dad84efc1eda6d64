import { basename } from 'node:path'
import { z } from 'zod'
import { defineAction } from '../../office/approvals/action.ts'
import { defineConnector } from '../../office/connections/connector.ts'
import { readCopy } from '../../office/files/copies.ts'
import { listSome } from '../../office/wording.ts'
import { addressOf, mailbox, settingsSchema, type Settings } from './settings.ts'

const recipients = z.array(mailbox).max(100)

const schema = z.strictObject({
  kind: z.literal('email.send'),
  connection: z.string().min(1),
  to: recipients.min(1),
  cc: recipients.optional(),
  bcc: recipients.optional(),
  subject: z
    .string()
    .min(1)
    .max(500)
    .regex(/^\P{Cc}*$/u, 'must be one line'),
  text: z.string().max(1_000_000),
  attachments: z.array(z.string().min(1).max(4096)).max(50).optional(),
})

export type Email = z.infer<typeof schema>

function everyoneOn({ to, cc = [], bcc = [] }: Email): string[] {
  return [...new Set([...to, ...cc, ...bcc].map(addressOf))]
}

const sendEmail = defineAction({
  kind: 'email.send',
  schema,
  fileFields: ['attachments'],
  subjects: (email) => everyoneOn(email).map((address) => address.toLowerCase()),
  files: async ({ attachments = [] }) => attachments.map((path) => ({ path, name: basename(path) })),
  target: (_, { from, smtp }: Settings) => ({ from, smtp }),
  title: ({ action }) => `Send “${action.subject}” to ${listSome(action.to, 2)}`,
  preview: ({ action: { to, cc = [], bcc = [], subject, text }, files, target }) => ({
    kind: 'email',
    from: target.from,
    to,
    cc,
    bcc,
    subject,
    text,
    attachments: files,
  }),
  covers({ action, files }, { detail }) {
    const refused = z.object({ rejected: z.array(z.string()) }).safeParse(detail).data?.rejected ?? []
    const reached = everyoneOn(action).filter((address) => !refused.includes(address))
    return [...reached, reached.length, action.subject, ...files.map((file) => file.name)]
  },
  async send({ action, files }, { office, approval, settings, secret }) {
    const { deliver } = await import('./smtp.ts')
    const attachments = (): { filename: string; content: Buffer }[] =>
      files.map(({ name, sha256 }) => ({ filename: name, content: readCopy(office, sha256) }))
    const detail = await deliver(settings, secret, {
      email: action,
      recipients: everyoneOn(action),
      id: approval,
      attachments,
    })
    const refused = detail.rejected.length > 0 ? ` It refused ${detail.rejected.join(', ')}.` : ''
    return { text: `The mail server accepted it for ${detail.accepted.join(', ')}.${refused}`, detail }
  },
})

export const email = defineConnector<Settings>({
  kind: 'email',
  title: 'Email',
  settings: settingsSchema,
  secret: ({ user }) => (user ? 'password' : undefined),
  test: async (settings, secret) => (await (await import('./smtp.ts')).signIn(settings, secret)).quit(),
  actions: [sendEmail],
})
