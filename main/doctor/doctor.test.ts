import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commandFor, startOffice } from '../../e2e/office.ts'
import { webServer } from '../../e2e/servers.ts'

test('the doctor finds Ollama, tries the key and each connection, and fails only for what is broken', async () => {
  const model = await webServer({
    '/api/tags': JSON.stringify({ models: [{ name: 'qwen3:14b' }] }),
    '/v1/messages/count_tokens': (request, response) =>
      request.headers['x-api-key'] === 'the-right-key'
        ? response.end('{"input_tokens":8}')
        : response.writeHead(401).end('{"error":{"message":"invalid x-api-key"}}'),
  })
  const { api, at } = await startOffice({ env: { ANTHROPIC_BASE_URL: model.url, OLLAMA_HOST: model.host } })
  const command = commandFor(at)
  const path = join(at.home, 'site')
  mkdirSync(path)
  await api.connections.save.mutate({ name: 'site', kind: 'folder', settings: { path } })
  await api.settings.setModelKey.mutate({ key: 'the-right-key' })
  expect(Object.fromEntries((await command.json('doctor')).map((one) => [one.id, one]))).toMatchObject({
    anthropic: { state: 'ready' },
    local: { state: 'absent', text: expect.stringContaining('qwen3:14b') },
    'connection site': { state: 'ready' },
    gpu: { state: 'absent' },
  })

  await api.settings.setModelKey.mutate({ key: 'a-mistyped-key' })
  rmSync(path, { recursive: true })
  expect(await command.run(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("The model's key was refused"),
    stderr: 'Not working: Anthropic key, site.\n',
  })
})
