import { client } from '../office/api.ts'
import { bytesOf, saveBytes } from '../ui/files.ts'

/** One role is saved as its file. More than one file is saved as a zip that unpacks into a `.claude` folder. */
export async function exportRoles(role?: string) {
  const files = await client.hiring.export.query({ roles: role ? [role] : undefined })
  if (role && files.length === 1) return saveBytes(`${role}.md`, bytesOf(files[0]!.base64))
  const { zipSync } = await import('fflate')
  saveBytes(
    `${role ?? 'roles'}.zip`,
    zipSync(Object.fromEntries(files.map(({ path, base64 }) => [path, bytesOf(base64)]))),
  )
}
