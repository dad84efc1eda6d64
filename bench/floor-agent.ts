// The least that a program on Anthropic's SDK does to make one request. Its argument is the server's address.
import Anthropic from '@anthropic-ai/sdk'

const client = new Anthropic({ baseURL: process.argv[2], apiKey: 'none', maxRetries: 0 })
await client.messages
  .stream({ model: 'claude-sonnet-5-6', max_tokens: 1, messages: [{ role: 'user', content: 'Work' }] })
  .finalMessage()
  .catch(() => {})
process.exit()
