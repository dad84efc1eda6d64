// The sample job on a real model. It runs only if COUNTERSIGN_LIVE_URL and COUNTERSIGN_LIVE_MODEL name a server that
// speaks the Messages API. COUNTERSIGN_LIVE_KEY, _CONTEXT and _MINUTES are optional. It prints every step.
import { expect, test } from 'vitest'
import { startOffice } from './office.ts'

const { COUNTERSIGN_LIVE_URL: url, COUNTERSIGN_LIVE_MODEL: model, COUNTERSIGN_LIVE_KEY: key = '' } = process.env
const { COUNTERSIGN_LIVE_CONTEXT: contextTokens = 32_768, COUNTERSIGN_LIVE_MINUTES: minutes = 10 } = process.env

test('a real model does the sample job', { timeout: (Number(minutes) + 1) * 60_000 }, async (context) => {
  context.skip(!url || !model, 'Set COUNTERSIGN_LIVE_URL and COUNTERSIGN_LIVE_MODEL.')
  const claude = model.startsWith('claude')
  const office = await startOffice({
    sample: 'claude-api',
    env: { ANTHROPIC_BASE_URL: claude ? url : '', ANTHROPIC_API_KEY: claude ? key : '' },
  })
  if (!claude) {
    await office.api.models.setLocal.mutate({ local: { url, model, contextTokens: Number(contextTokens) } })
    await office.api.settings.setModelKey.mutate({ vendor: 'local', key })
  }
  for (const { id } of await office.api.roles.list.query())
    await office.api.roles.save.mutate({ id, file: { ...(await office.api.roles.get.query({ id })), model } })
  const [draft] = await office.api.drafts.list.query()
  const { job } = await office.api.jobs.brief.mutate({ role: 'web', brief: draft.brief })

  const deadline = Date.now() + Number(minutes) * 60_000
  while (await office.api.office.idle.query({ timeoutMs: Math.max(0, deadline - Date.now()) })) {
    const waiting = (await office.api.approvals.open.query()).find(({ state }) => state === 'waiting')
    if (!waiting) break
    // Only the sample's own site is published to. Nobody is here to judge a command or an address.
    if (waiting.action.kind === 'files.publish') await office.sign(waiting.id)
    else await office.api.approvals.reject.mutate({ id: waiting.id, note: 'Use your other tools.' })
  }
  for (const { id, role, state } of (await office.api.jobs.list.query({})).toReversed()) {
    const steps = await office.api.jobs.steps.query({ id })
    console.log([`${role}: ${state}`, ...steps.map(({ text, error }) => `  ${text} ${error ?? ''}`)].join('\n'))
  }
  const { state, reason, claims } = await office.job(job)
  expect({ state, reason }).toMatchObject({ state: 'done' })
  expect(new Set(claims.map(({ verdict }) => verdict))).toEqual(new Set(['verified']))
})
