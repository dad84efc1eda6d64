import { capital } from '../ui/words.ts'

const names: Record<string, [whole: string, aimed?: string]> = {
  read: ['Read files', 'Read'],
  search: ['Search files'],
  write: ['Write and change files', 'Change'],
  remember: ['Keep notes in its memory'],
  shell: ['Run commands', 'Run'],
  fetch: ['Read any site on the web', 'Read the site'],
  web_search: ['Search the web'],
  mail_search: ['Search your mail'],
  mail_read: ['Read your mail'],
  http_get: ['Read through an API'],
  mcp_tools: ['See what a connected service offers'],
  mcp_read: ['Read from a connected service'],
  handover: ['Hand work to colleagues', 'Hand work to'],
  delegate: ['Use helpers'],
  spawn: ['Start new roles'],
  propose: ['Propose to send anything'],
  'email.mailing': ['Send a mailing to a list', 'Send a mailing through'],
  wait_for: ['Wait for a date or an answer', 'Wait for'],
  'email.send': ['Send email', 'Send email to'],
  'files.publish': ['Publish files', 'Publish to'],
  'http.request': ['Change something through an API', 'Use the API'],
  'git.push': ['Push to a repository', 'Push to'],
  'mcp.call': ['Act in a connected service', 'Act in'],
}

/** An ability, or a rule about it, in the owner's words. */
export function nameOf(ability: string, pattern?: string) {
  const [whole = capital(ability.replaceAll(/[._]/g, ' ')), aimed = `${whole}:`] = names[ability] ?? []
  return pattern ? `${aimed} ${pattern}` : whole
}
