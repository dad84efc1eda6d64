// The size of the fixed prompt and the tool definitions, as they arrive at the model, for a role with no instructions
// and the default permissions. The floor is the first request of Claude Code with its defaults, if it is on the PATH.
// Tokens are counted over the request's JSON with @anthropic-ai/tokenizer, the only one that Anthropic has published.
// It is an older model's, so it estimates; the ratio depends on it far less than the counts do.
import { countTokens } from '@anthropic-ai/tokenizer'
import { execFile } from 'node:child_process'
import { onPath } from '../e2e/needs.ts'
import type { Suite } from './figures.ts'
import { refusingModel, type Request } from './model.ts'
import { scratchPlace, serve } from './office.ts'

const LIMIT = 3000

const fixedPart = (request: Request | undefined): string => JSON.stringify([request?.body.system, request?.body.tools])

const prompt: Suite = async (report) => {
  using model = await refusingModel()
  using place = scratchPlace({ ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'sk-ant-bench' })
  const firstRequest = async (
    goal: string,
    connections: { kind: string; settings: Record<string, string> }[] = [],
  ): Promise<string> => {
    await using office = await serve(place)
    await office.hire([{ name: 'clerk' }])
    for (const connection of connections)
      await office.api.connections.save.mutate({ name: connection.kind, ...connection })
    await office.api.jobs.brief.mutate({ role: 'clerk', brief: { goal } })
    await office.api.office.idle.query({})
    if (model.requests.length === 0) throw new Error('No request reached the model.')
    return fixedPart(model.requests.splice(0)[0])
  }
  const [first, second] = [await firstRequest('Count the stock'), await firstRequest('Answer the mail')]
  const ours = countTokens(first)
  report({
    name: 'fixed prompt and tool definitions',
    unit: 'tokens',
    ours,
    target: { text: `under ${LIMIT}`, met: ours < LIMIT },
  })
  const differing = Number(first !== second)
  report({
    name: 'runs whose bytes differ, across a restart',
    unit: '',
    ours: differing,
    target: { text: 'none', met: !differing },
  })

  using site = scratchPlace()
  const connected = countTokens(
    await firstRequest('Work', [
      { kind: 'email', settings: { from: 'shop@example.com', smtp: 'smtp://127.0.0.1:9' } },
      { kind: 'folder', settings: { path: site.home } },
    ]),
  )
  report({
    name: 'the same with a mail and a folder connection',
    unit: 'tokens',
    ours: connected,
    target: { text: `under ${LIMIT}`, met: connected < LIMIT },
  })

  const claude = onPath('claude')
  if (!claude) return console.log('  Claude Code is not on the PATH, so it was not compared.')
  const env = { ...place.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' }
  await new Promise((resolve) => execFile(claude, ['--print', 'Work'], { env, cwd: site.home }, resolve).stdin?.end())
  const theirs = model.requests.find(({ body }) => Array.isArray(body.tools) && body.tools.length > 0)
  const floor = countTokens(JSON.stringify([theirs?.body.system, theirs?.body.tools, theirs?.body.messages]))
  report({
    name: "beside Claude Code's default first request",
    unit: 'tokens',
    ours,
    floor,
    target: { text: 'a quarter', met: ours <= floor / 4 },
  })
}

export default prompt
