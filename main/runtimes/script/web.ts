import type { Briefing } from '../../office/runs/briefing.ts'
import { plural } from '../../office/wording.ts'
import type { Desk } from './desk.ts'
import { reword, rewordingIn, type Rewording } from './rewording.ts'

const UNPUBLISHED = 'unpublished.txt'
const HOW_TO_ANSWER = 'Answer like this: Change "old words" to "new words".'

/** Changes a wording on the sample's site. At first it looks only at the posts: the slip that the overview catches. */
export async function web(briefing: Briefing, desk: Desk): Promise<object> {
  const { events, goal } = briefing
  const said = [goal, ...events.flatMap((event) => (event.kind === 'answer' ? event.answer : []))]
  const rewording = said.map(rewordingIn).findLast(Boolean)
  if (!rewording) {
    const question = `I am a script, and can only change a wording on the site. Which one? ${HOW_TO_ANSWER}`
    return desk.use('ask_owner', { question })
  }
  const last = events.at(-1)
  if (last?.kind === 'report') return proposeDrafts(rewording, `Proofreader says: ${last.summary}`, desk)
  if (last?.kind === 'ended') return proposeDrafts(rewording, 'It has not been proofread.', desk)
  if (last?.kind !== 'action') return change(rewording, briefing, desk)
  if (last.state !== 'sent') {
    const summary = `Nothing was published: the proposal was ${last.state}. The changed drafts are still in the project.`
    return desk.use('report', { summary })
  }
  const { from, to } = rewording
  await desk.use('write', { path: UNPUBLISHED, content: '' })
  const { content } = await desk.use<{ content: string }>('read', { path: 'README.md' })
  const site = /http:\S+\//.exec(content)?.[0]
  return desk.use('report', {
    summary: `Replaced “${from}” with “${to}” everywhere, and published the change.`,
    claims: [
      {
        text: `Replaced “${from}” with “${to}” everywhere`,
        check: { kind: 'url', urls: [site], wholeSite: true, absent: from, replacedBy: to },
      },
    ],
  })
}

async function editAll(under: string, rewording: Rewording, desk: Desk): Promise<string[]> {
  const { files } = await desk.use<{ files: string[] }>('search', { under, name: '*.html' })
  const changed: string[] = []
  for (const path of files) {
    const { content } = await desk.use<{ content: string }>('read', { path })
    const reworded = reword(content, rewording)
    if (reworded === content) continue
    await desk.use('write', { path, content: reworded })
    changed.push(path)
  }
  return changed
}

async function change(rewording: Rewording, { events, shape }: Briefing, desk: Desk): Promise<object> {
  const sentBack = events.some((event) => event.kind === 'returned')
  const { from, to } = rewording
  await desk.say(
    sentBack ? `This time I will go through every file for “${from}”.` : `Looking for “${from}” in the posts.`,
  )
  const inPosts = sentBack ? [] : await editAll('posts', rewording, desk)
  const changed = [
    ...new Set([...(await unpublished(desk)), ...(inPosts.length > 0 ? inPosts : await editAll('.', rewording, desk))]),
  ]
  if (changed.length === 0) {
    const question = `“${from}” is nowhere on the site, spelled just so. Which wording do you mean? ${HOW_TO_ANSWER}`
    return desk.use('ask_owner', { question })
  }
  await desk.use('write', { path: UNPUBLISHED, content: changed.join('\n') })
  if (shape === 'alone') return proposeDrafts(rewording, 'I worked alone, as you asked.', desk)
  const goal = `Proofread ${plural(changed.length, 'changed file')}\n\n“${from}” should now read “${to}”.`
  return desk.use('handover', {
    to: 'proofreader',
    goal,
    context: changed,
    risks: ['The change goes live once the owner signs.'],
    wait: true,
  })
}

async function unpublished(desk: Desk): Promise<string[]> {
  const { content } = await desk.use<{ content: string }>('read', { path: UNPUBLISHED })
  return content.split('\n').filter(Boolean)
}

async function proposeDrafts({ from, to }: Rewording, proofread: string, desk: Desk): Promise<object> {
  const action = { kind: 'files.publish', connection: 'site', paths: await unpublished(desk) }
  return desk.use('propose', { action, why: `You asked for “${from}” to read “${to}”. ${proofread}` })
}
