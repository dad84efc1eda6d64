import { basename } from 'node:path'
import { domainToASCII } from 'node:url'
import { z } from 'zod'
import { defineAction, type Aiming, type Receipt } from '../../office/approvals/action.ts'
import { defineConnector } from '../../office/connections/connector.ts'
import { connectionName } from '../../office/connections/grants.ts'
import { readCopy } from '../../office/files/copies.ts'
import { listSome } from '../../office/wording.ts'
import { presets } from './presets.ts'
import type { Thread } from './reading.ts'
import { recipientWarnings } from './recipients.ts'
import { addressOf, mailbox, settingsSchema, type Settings } from './settings.ts'
import { mailRead, mailSearch } from './tools.ts'

const recipients = z.array(mailbox).max(100)

const schema = z.strictObject({
  kind: z.literal('email.send'),
  connection: connectionName,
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
  inReplyTo: z
    .string()
    .regex(/^<[!-;=?-~]{1,900}>$/, 'must be the id of a mail, such as <1234@example.com>')
    .optional()
    .describe('The id of the mail that it answers'),
})

export type Email = z.infer<typeof schema>

function everyoneOn({ to, cc = [], bcc = [] }: Email): string[] {
  return [...new Set([...to, ...cc, ...bcc].map(addressOf))]
}

interface Target extends Pick<Settings, 'from' | 'smtp'> {
  thread: Thread | null
}

function reachedBy(email: Email, receipt?: Receipt): string[] {
  const refused = z.object({ rejected: z.array(z.string()) }).safeParse(receipt?.detail).data?.rejected ?? []
  return everyoneOn(email).filter((address) => !refused.some((one) => sameAddress(one, address)))
}

/** The server names a recipient as it was sent to it, with its domain in ASCII. */
function sameAddress(a: string, b: string): boolean {
  const plain = (address: string): string => address.replace(/[^@]*$/, domainToASCII).toLowerCase()
  return plain(a) === plain(b)
}

function lowered(addresses: string[]): string[] {
  return addresses.map((address) => address.toLowerCase())
}

const sendEmail = defineAction({
  kind: 'email.send',
  schema,
  fileFields: ['attachments'],
  targetFields: ['inReplyTo'],
  subjects: (email) => lowered(everyoneOn(email)),
  files: async ({ attachments = [] }) => attachments.map((path) => ({ path, name: basename(path) })),
  async target({ action: { inReplyTo } }, aiming: Aiming<Settings, Target>) {
    const { from, smtp, imap } = aiming.settings
    if (!inReplyTo || !imap) return { from, smtp, thread: inReplyTo ? { references: [inReplyTo], mails: [] } : null }
    const { readThread } = await import('./reading.ts')
    return { from, smtp, thread: await readThread(aiming, inReplyTo, aiming.seen?.thread ?? undefined) }
  },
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
    thread: target.thread?.mails ?? [],
  }),
  destinations: ({ action }, receipt) => lowered(reachedBy(action, receipt)),
  warnings({ action, target }, office) {
    const writers = [target.from, target.thread?.mails[0]?.from ?? ''].map(addressOf)
    return recipientWarnings(office, lowered(everyoneOn(action)), lowered(writers))
  },
  covers({ action, files }, receipt) {
    const reached = reachedBy(action, receipt)
    return [...reached, reached.length, action.subject, ...files.map((file) => file.name)]
  },
  async send({ action, files, target }, sending) {
    const { office, approval, settings, secret } = sending
    const { deliver } = await import('./smtp.ts')
    const { bytes, ...detail } = await deliver(settings, secret, {
      email: action,
      recipients: everyoneOn(action),
      id: approval,
      references: target.thread?.references,
      attachments: () => files.map(({ name, sha256 }) => ({ filename: name, content: readCopy(office, sha256) })),
    })
    if (settings.imap)
      sending.afterwards(async () => (await import('./imap.ts')).keepInSent(sending, detail.messageId, bytes))
    const refused = detail.rejected.length > 0 ? ` It refused ${detail.rejected.join(', ')}, who did not get it.` : ''
    return {
      text: `The mail server accepted it for ${detail.accepted.join(', ')}.${refused}`,
      detail,
      partial: refused !== '',
    }
  },
})

export const email = defineConnector<Settings>({
  kind: 'email',
  title: 'Email',
  settings: settingsSchema,
  presets,
  secret: { title: 'password', needed: ({ user }) => user !== undefined },
  server: ({ smtp }) => new URL(smtp).hostname,
  describe: ({ from }) => addressOf(from),
  async test(access) {
    ;(await (await import('./smtp.ts')).signIn(access.settings, access.secret)).quit()
    if (access.settings.imap) await (await import('./imap.ts')).withImap(access, async () => {})
  },
  inbox: {
    end: async (access) => (await import('./inbox.ts')).inbox.end(access),
    follow: async (...asked) => (await import('./inbox.ts')).inbox.follow(...asked),
  },
  actions: [sendEmail],
  tools: [mailSearch, mailRead],
})
