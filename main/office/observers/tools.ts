import { hash } from 'node:crypto'
import { z } from 'zod'
import { getJob } from '../jobs/jobs.ts'
import { raiseFinding } from '../overview/findings.ts'
import { defineTool } from '../tools/tool.ts'
import { headline } from '../wording.ts'

export const finding = defineTool({
  name: 'finding',
  description: 'Tell the owner of something that you noticed, in plain words.',
  input: z.strictObject({ text: z.string().trim().min(1).max(1000), job: z.string().max(200).optional() }),
  offeredTo: (job) => job.kind === 'observation',
  step: ({ text }) => `Noticed: ${headline(text)}`,
  run({ text, job }, { office, role }) {
    const about = job ? getJob(office, job) : undefined
    const key = `observer ${hash('sha256', JSON.stringify([role.id, job, text]))}`
    const raised = raiseFinding(
      office,
      { key, kind: 'observer', text: `${role.title} noticed: ${text}`, job, role: about?.role },
      role.id,
    )
    return { raised }
  },
})
