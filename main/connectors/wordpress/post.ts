import { z } from 'zod'
import { connectionName } from '../../office/connections/grants.ts'

export const postSchema = z.strictObject({
  kind: z.literal('wordpress.post'),
  connection: connectionName,
  title: z.string().trim().min(1).max(300),
  slug: z
    .string()
    .max(150)
    .regex(/^[a-z\d]+(?:-[a-z\d]+)*$/, 'must be small letters, digits and hyphens'),
  markdown: z.string().trim().min(1).max(100_000).describe('Pictures are files: ![alt](path)'),
  excerpt: z.string().trim().max(1000).optional(),
  categories: z.array(z.string().trim().min(1).max(200)).max(20).optional(),
  featuredImage: z.string().min(1).max(4096).optional(),
})

export type Post = z.infer<typeof postSchema>

export interface Target {
  url: string
  /** Those that publishing will make. */
  newCategories: string[]
}
