import { isAbsolute } from 'node:path'
import { z } from 'zod'
import { isSafeWebAddress } from '../addresses.ts'

const SSH = /^(?:ssh:\/\/(?:\w[\w.-]*@)?\w[\w.-]*(?::\d+)?\/|\w[\w.-]*@\w[\w.-]*:)[^\s-]\S*$/

export const settingsSchema = z.strictObject({
  url: z
    .string()
    .trim()
    .refine(
      (url) => isSafeWebAddress(url) || SSH.test(url) || isAbsolute(url) || url.startsWith('file:///'),
      'must be an https address with no password in it, an SSH address, or a full path',
    )
    .meta({
      title: 'Repository',
      description: 'Such as https://github.com/you/site.git. An SSH address uses your own keys',
    }),
  email: z
    .email()
    .optional()
    .meta({ title: 'Address for commits', description: 'Only if your host deploys nothing but your own commits' }),
  user: z.string().optional().meta({ title: 'User name', description: 'Only if the token needs one' }),
})

export type Settings = z.infer<typeof settingsSchema>
