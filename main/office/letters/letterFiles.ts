import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isFar } from '../links/links.ts'
import type { Office } from '../office.ts'
import { messageOf } from '../refusal.ts'
import { textOf, type Letter } from './letter.ts'

/** Mirrors a letter into its sender's outbox and its recipient's inbox, done or feedback folder. Never read back. */
export function fileLetter({ folder }: Office, letter: Letter): void {
  const name = `${letter.at.slice(0, 19).replaceAll(':', '')}-${letter.kind}-${letter.id.slice(-8)}.md`
  const write = (path: string): void => {
    if (existsSync(path)) return
    mkdirSync(dirname(path), { recursive: true })
    // "wx" does not follow a link that a role has put in the file's place.
    writeFileSync(path, asMarkdown(letter), { flag: 'wx' })
  }
  try {
    if (isRole(letter.sender)) write(join(folder.role(letter.sender, 'outbox'), name))
    if (!isRole(letter.recipient)) return
    if (letter.kind === 'feedback') return write(join(folder.role(letter.recipient, 'feedback'), name))
    const inbox = join(folder.role(letter.recipient, 'inbox'), name)
    const done = join(folder.role(letter.recipient, 'done'), name)
    if (letter.state === 'inbox') write(inbox)
    else if (existsSync(inbox)) renameSync(inbox, done)
    else write(done)
  } catch (error) {
    // The store has the letter, so a folder that cannot be written must not stop the work.
    console.error(`Could not file the letter ${name}: ${messageOf(error)}`)
  }
}

/** After a crash, the newest letters may be in the store and not yet in the folders. */
export function refileNewest(office: Office): void {
  for (const letter of office.store.all<Letter>('SELECT * FROM letters ORDER BY seq DESC LIMIT 200'))
    fileLetter(office, letter)
}

function isRole(id: string): boolean {
  return id !== 'owner' && id !== 'office' && !isFar(id)
}

function asMarkdown(letter: Letter): string {
  const head = `---\nkind: ${letter.kind}\nfrom: ${letter.sender}\nto: ${letter.recipient}\ndate: ${letter.at}\njob: ${letter.job}\n---\n`
  const body = Object.entries(sectionsOf(letter)).flatMap(([heading, content]) => {
    if (!content?.length) return []
    return `## ${heading}\n\n${Array.isArray(content) ? content.map((item) => `- ${item}`).join('\n') : content}\n`
  })
  return head + body.join('\n')
}

function sectionsOf(letter: Letter): Record<string, string | string[] | undefined> {
  switch (letter.kind) {
    case 'brief':
    case 'handover':
      return {
        Request: letter.body.goal,
        'Deliver as': letter.body.format,
        'Permitted sources': letter.body.sources,
        'Permitted tools': letter.body.tools,
        Limits: letter.body.limits,
        Context: letter.body.context,
        'Open points': letter.body.openPoints,
        Risks: letter.body.risks,
        'Done when': letter.body.checks?.map((check) => JSON.stringify(check)),
      }
    case 'report':
      return {
        Report: letter.body.summary,
        Claims: letter.body.claims.map((one) => one.text ?? JSON.stringify(one.check)),
      }
    case 'question':
      return { Question: letter.body.question, Options: letter.body.options }
    default:
      return { Note: textOf(letter) }
  }
}
