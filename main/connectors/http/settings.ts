import { posix } from 'node:path'
import { unescape } from 'node:querystring'
import { z } from 'zod'
import { Refusal } from '../../office/refusal.ts'
import { serviceAddress } from '../addresses.ts'
import { amountsSetting } from '../amount.ts'

export const settingsSchema = z.strictObject({
  url: serviceAddress
    .refine((url) => !/[?#]/.test(url), 'must hold no ? or #')
    .meta({ title: 'Base address', description: 'No request leaves it. Such as https://api.example.com/v1' }),
  header: z
    .string()
    .regex(/^[\w-]+$/, 'must be the name of a header, such as X-Api-Key')
    .optional()
    .meta({
      title: 'Header for the key',
      description: 'Such as X-Api-Key. Left empty, the key is sent as a bearer token',
    }),
  user: z.string().optional().meta({ title: 'User name', description: 'Only if it signs in with a name and password' }),
  reads: z
    .enum(['signed', 'free'])
    .optional()
    .meta({ title: 'Reading (GET)', choices: { signed: 'Needs my signature', free: 'Roles may read freely' } }),
  encoding: z
    .enum(['json', 'form'])
    .optional()
    .meta({ title: 'Requests are sent as', choices: { json: 'JSON', form: 'Form fields' } }),
  amounts: amountsSetting,
})

export type Settings = z.infer<typeof settingsSchema>

/** A path as a server would read it, so that no other spelling gets past a permission rule. */
export function plainPath(path: string): string {
  return posix.join('/', unescape(path.split('?', 1)[0]?.trim() ?? '')).replace(/(?<=.)\/$/, '')
}

/** A path always counts from the base. Whatever a server might read as a step out of it is refused. */
export function addressUnder(base: string, path: string): URL {
  const root = new URL(base.replace(/\/*$/, '/'))
  const url = URL.parse(root.href + path.replace(/^\//, ''))
  const [steps = ''] = path.split('?', 1)
  const sly =
    /^(?:[a-z]+:)?\/\/|\\|(?:^|[/;]|%2f|%5c)(?:\.|%2e){2}(?:$|[/; ]|%2f|%5c|%3b)|%25(?:2e|2f|5c|25)/i.test(steps) ||
    /[\p{Cc}#]/u.test(path)
  if (!url || sly || !url.href.startsWith(root.href))
    throw new Refusal(`${path.slice(0, 200)} is not under ${root.href}. Give a plain path that counts from there.`)
  return url
}
