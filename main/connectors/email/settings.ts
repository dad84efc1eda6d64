import { z } from 'zod'

const ADDRESS = String.raw`[^\s\p{C}<>()\[\]\\,;:"@]+@[^\s\p{C}<>()\[\]\\,;:"@]+`
const MAILBOX = new RegExp(String.raw`^(?:(${ADDRESS})|([^\p{C}<>@]*)<(${ADDRESS})>)$`, 'u')

/** One recipient and no more: a name may not hold an address, so what the owner reads is where it goes. */
export const mailbox = z
  .string()
  .trim()
  .max(320)
  .regex(MAILBOX, 'must be one mail address, such as ada@example.com or Ada <ada@example.com>')

export function addressOf(text: string): string {
  const [, bare, , named] = MAILBOX.exec(text) ?? []
  return bare ?? named ?? ''
}

export function nameOf(text: string): string {
  return (MAILBOX.exec(text)?.[2] ?? '').trim().replace(/^"(.*)"$/, '$1')
}

function serverAddress(protocol: string): z.ZodURL {
  return z
    .url({ protocol: new RegExp(`^${protocol}s?$`), error: `must look like ${protocol}s://host` })
    .refine((text) => !URL.parse(text)?.username && !URL.parse(text)?.password, 'must not hold a user or password')
}

export const settingsSchema = z.strictObject({
  from: mailbox.meta({ title: 'Send as', description: 'Such as Marta Lind <marta@example.com>' }),
  smtp: serverAddress('smtp').meta({ title: 'Outgoing server', description: 'Such as smtps://smtp.example.com:465' }),
  imap: serverAddress('imap')
    .optional()
    .meta({ title: 'Incoming server', description: 'Such as imaps://imap.example.com:993' }),
  user: z.string().optional().meta({ title: 'User name', description: 'Usually your mail address' }),
})

export type Settings = z.infer<typeof settingsSchema>
