// The thread that parses and makes documents. Each library loads at the first task that needs it.
import { parentPort } from 'node:worker_threads'
import { formatOf, type Tasks } from '../office/documents/tasks.ts'
import type { Answer } from '../office/documents/workers.ts'
import { messageOf } from '../office/refusal.ts'

const tasks: Tasks = {
  async read({ bytes, labelled }) {
    if (formatOf(bytes) === 'pdf') return (await import('./pdf.ts')).readPdf(bytes, labelled)
    const { kindOf } = await import('./package.ts')
    return kindOf(bytes) === 'docx'
      ? (await import('./word.ts')).readWord(bytes)
      : (await import('./workbook/read.ts')).readWorkbook(bytes, labelled)
  },
  look: async ({ bytes, pages }) => (await import('./pictures.ts')).look(bytes, pages),
  tally: async ({ bytes, ...query }) => (await import('./table.ts')).tally(bytes, query),
  setCells: async ({ bytes, sheet, cells }) => (await import('./workbook/edit.ts')).setCells(bytes, sheet, cells),
  picturesIn: async ({ template }) => (await import('./template.ts')).picturesIn(template),
  makePdf: async (input) => (await import('./typeset.ts')).makePdf(input),
}

parentPort?.on('message', ({ task, input }: { task: keyof Tasks; input: { bytes?: Uint8Array } }) => {
  const answer = (message: Answer): void => parentPort?.postMessage(message)
  // A Buffer arrives as a plain array of bytes.
  const bytes = input.bytes && Buffer.from(input.bytes.buffer, input.bytes.byteOffset, input.bytes.length)
  tasks[task]({ ...input, bytes } as never).then(
    (result) => answer({ result }),
    (error: unknown) => answer({ error: messageOf(error) }),
  )
})
