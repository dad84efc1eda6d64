import { z } from 'zod'
import { serviceAddress } from '../addresses.ts'

export const settingsSchema = z.strictObject({
  url: serviceAddress.meta({ title: 'Address', description: 'Of the home page, such as https://example.com' }),
  user: z
    .string()
    .trim()
    .min(1)
    .meta({ title: 'User name', description: 'An Editor, or an Author if no new category is needed' }),
})

export type Settings = z.infer<typeof settingsSchema>
