import { execFile } from 'node:child_process'
import { isAbsolute, join } from 'node:path'
import { promisify } from 'node:util'
import { z } from 'zod'
import { log } from '../../office/log/log.ts'
import { messageOf, Refusal } from '../../office/refusal.ts'
import { keep, recall } from '../../office/settings/settings.ts'
import { refuseAsBackup, restore } from '../../office/store/backup.ts'
import { now } from '../../office/store/store.ts'
import { procedure, router } from './trpc.ts'

const folder = z.object({ folder: z.string().trim().max(4096).refine(isAbsolute, 'must be a full path') })

export const backups = router({
  last: procedure.query(
    ({ ctx }) => recall<{ folder: string; path: string; at: string }>(ctx.office, 'backup') ?? null,
  ),
  /** Into a new folder inside the one given. The command does the copying, so that the office can go on working. */
  make: procedure.input(folder).mutation(async ({ ctx: { office }, input }) => {
    const at = now()
    const path = join(input.folder, `Countersign ${at.slice(0, 19).replace('T', ' ').replaceAll(':', '.')}`)
    const [program = '', ...args] = office.command
    await promisify(execFile)(program, [...args, 'backup', '--office', office.folder.root, path], {
      env: office.env,
    }).catch((error: { stderr?: string }) => {
      throw new Refusal(error.stderr?.trim() || messageOf(error))
    })
    office.store.transaction(() => {
      keep(office, 'backup', { ...input, path, at })
      log(office, { actor: 'owner', kind: 'settings', text: `Backed the office up to ${path}` })
    })
    return path
  }),
  /** Returns where the office that was there is kept. */
  restore: procedure.input(folder).mutation(({ ctx: { office, host }, input }) => {
    refuseAsBackup(office.folder.root, input.folder)
    return host.reopen(() => restore(office.folder.root, input.folder))
  }),
})
