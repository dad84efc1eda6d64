import { join } from 'node:path'
import { z } from 'zod'
import { change, knownFile } from '../files/record.ts'
import { Refusal } from '../refusal.ts'
import { defineTool } from '../tools/tool.ts'
import { headline } from '../wording.ts'
import { memoryFolder, nameFor, placeOfNote } from './memory.ts'

export const remember = defineTool({
  name: 'remember',
  description: 'Keep one short, lasting fact for your later jobs.',
  input: z.strictObject({
    text: z.string().trim().min(1).max(2000),
    replaces: z.string().max(500).optional().describe("An outdated note's name"),
  }),
  offeredTo: (job) => job.kind === 'work',
  step: ({ text }) => `Saved a note to memory: ${headline(text)}`,
  run({ text: given, replaces }, { office, role, job, run }) {
    const text = office.secrets.redact(given)
    const author = { actor: role.id, job: job.id, run: run?.id }
    const name = nameFor(text)
    const outdated = replaces && replaces !== name ? placeOfNote(office, role.id, replaces) : undefined
    if (outdated && !knownFile(office, office.folder.show(outdated))?.maker)
      throw new Refusal(`The owner wrote ${replaces}. If it is outdated, tell them in your report.`)
    change(office, join(memoryFolder(office, role.id), name), `${text}\n`, author)
    if (outdated) change(office, outdated, null, author)
    return { note: name }
  },
})
