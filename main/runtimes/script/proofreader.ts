import { relative } from 'node:path'
import type { Briefing } from '../../office/runs/briefing.ts'
import { listSome, plural } from '../../office/wording.ts'
import type { Desk } from './desk.ts'
import { reword, rewordingIn } from './rewording.ts'

/** Reads what it is handed, and only that. So it agrees with an author who has missed some pages. */
export async function proofreader({ goal, context, folder, review }: Briefing, desk: Desk): Promise<object> {
  const rewording = rewordingIn(goal)
  if (review) {
    const files = review.preview?.kind === 'files' ? review.preview.files : []
    await desk.say(`Reading the changes in ${plural(files.length, 'file')}.`)
    const problems = files.filter((file) => file.size === 0).map((file) => `${file.name} is empty.`)
    const added = (file: (typeof files)[number]): string[] =>
      (file.lines ?? []).flatMap((line) => (line.change === 'added' ? line.text : []))
    const halfDone = files.filter((file) => rewording && added(file).some((line) => reword(line, rewording) !== line))
    problems.push(...halfDone.map((file) => `A changed line of ${file.name} still has the old wording.`))
    return desk.use('review', { ok: problems.length === 0, problems })
  }
  if (!rewording || context.length === 0) {
    return desk.use('report', {
      summary: 'I am a script, and can only proofread the files that Web hands me. Give your brief to Web.',
    })
  }
  const paths = context.map((path) => relative(folder, path))
  const stale: string[] = []
  for (const path of paths) {
    const { content } = await desk.use<{ content: string }>('read', { path })
    if (reword(content, rewording) !== content) stale.push(path)
  }
  if (stale.length > 0) return desk.use('report', { summary: `The old wording is still in ${listSome(stale)}.` })
  return desk.use('report', {
    summary: `The ${plural(paths.length, 'file')} that I was given ${paths.length === 1 ? 'reads' : 'read'} well.`,
    claims: [{ check: { kind: 'file', paths, contains: rewording.to } }],
  })
}
