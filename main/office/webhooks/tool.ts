import { randomBytes } from 'node:crypto'
import { z } from 'zod'
import { hasUnseenEvents, openWait, openWaits } from '../jobs/waits.ts'
import { log } from '../log/log.ts'
import { levelOf } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'
import { inMs, newId } from '../store/store.ts'
import { defineTool, END_THE_RUN, type Actor } from '../tools/tool.ts'
import { digestOf, type Webhook } from './webhooks.ts'

const input = z.strictObject({
  do: z.enum(['open', 'wait', 'close']),
  minutes: z.number().positive().max(43_200).default(1440).describe('How long to wait'),
})

const steps = { open: 'Opened a webhook', wait: 'Waits for a call to its webhook', close: 'Closed its webhook' }

function open({ office, job }: Actor): string {
  const token = randomBytes(24).toString('hex')
  // Closing it and opening another does not renew the limit.
  const calls = office.store.number(
    `SELECT count(*) FROM events WHERE job = ? AND event ->> 'file' IS NOT NULL`,
    job.id,
  )
  office.store.transaction(() => {
    office.store.insert('webhooks', { id: job.id, token, digest: digestOf(token), calls })
    log(office, { actor: job.role, kind: 'webhook', text: 'Opened a webhook for this job', job: job.id })
  })
  return token
}

export const webhook = defineTool({
  name: 'webhook',
  description: "Open this job's own web address, for a service to POST to. Each call wakes you. It ends with the job.",
  input,
  offeredTo: (job) => job.kind === 'work',
  shownTo: ({ role }) => (levelOf(role, { ability: 'webhook', otherwise: 'never' }) === 'never' ? undefined : input),
  // It lets the outside start runs, so the owner is asked unless the personnel file makes it free.
  level: (asked, { role }) =>
    asked.do === 'open' ? levelOf(role, { ability: 'webhook', otherwise: 'approval' }) : 'free',
  step: (asked) => steps[asked.do],
  async run(asked, call) {
    const { office, job, run } = call
    const own = office.store.get<Webhook>('SELECT * FROM webhooks WHERE id = ?', job.id)
    if (asked.do === 'open') {
      const token = own?.token ?? open(call)
      const door = await office.webhookAddress()
      return { url: `${door}/job/${token}` }
    }
    if (!own) throw new Refusal('This job has no webhook. Open one first.')
    if (asked.do === 'close') {
      office.store.transaction(() => {
        office.store.run('DELETE FROM webhooks WHERE id = ?', job.id)
        office.store.run(`DELETE FROM waits WHERE job = ? AND kind = 'webhook' AND open = 1`, job.id)
      })
      return { closed: true }
    }
    // What has come since this run began wakes the job by itself, and a wait would then outlast the call that it is for.
    const due = hasUnseenEvents(office, job.id, run?.lastEvent ?? 0)
    if (!due && !openWaits(office, job.id).some(({ kind }) => kind === 'webhook'))
      openWait(office, job.id, 'webhook', newId('call'), inMs(asked.minutes * 60_000))
    return { next: END_THE_RUN }
  },
})
