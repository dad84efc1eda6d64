import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { serveOffice } from '../wiring.ts'
import { describeApproval } from './approvals.ts'
import { inert, type Output } from './command.ts'
import { connect, type Attached } from './connect.ts'
import { describeToday } from './overview.ts'

interface DemoOptions {
  yes?: boolean
  json?: boolean
  from: string
  to: string
}

interface Audience {
  tell(text: string): void
  agrees(question: string): Promise<boolean>
}

/** The sample's story in a terminal, in a scratch office that is removed afterwards. */
export async function demo(options: DemoOptions): Promise<Output> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-demo-'))
  const served = await serveOffice(folder)
  const clearAway = (): Promise<void> => served.stop().then(() => rmSync(folder, { recursive: true, force: true }))
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void clearAway().then(() => process.exit(130)))
  const stream = options.json ? process.stderr : process.stdout
  const answers = options.yes ? undefined : createInterface({ input: process.stdin })[Symbol.asyncIterator]()
  const audience: Audience = {
    tell: (text) => void stream.write(`${inert(text)}\n`),
    async agrees(question) {
      stream.write(`\n${question} [y/N] ${answers ? '' : 'y\n'}`)
      return !answers || /^\s*y/i.test(String((await answers.next()).value))
    },
  }
  try {
    const { api } = await connect(folder)
    await play(api, options, audience)
    const today = await api.overview.today.query()
    return { json: today, text: `\nThe overview\n\n${describeToday(today)}` }
  } finally {
    await clearAway()
  }
}

async function play(api: Attached['api'], { from, to }: DemoOptions, audience: Audience): Promise<void> {
  await api.office.openSample.mutate({})
  const { sampleSite } = await api.office.status.query()
  audience.tell(`A small shop's site is live at ${sampleSite}. Its two roles are scripts, so no key is needed.\n`)
  const { job } = await api.jobs.brief.mutate({
    role: 'web',
    brief: { goal: `Change "${from}" to "${to}" everywhere on the site.` },
  })
  let told = (await api.log.list.query({ job })).at(-1)?.seq ?? 0

  for (let sentBack = false; ;) {
    await api.office.idle.query({})
    const news = (await api.log.list.query({ limit: 200 }))
      .filter((line) => line.seq >= told && line.kind !== 'run')
      .toReversed()
    for (const line of news)
      audience.tell(
        `${line.actorTitle.padEnd(12)}${['verified', 'contradicted'].includes(line.kind) ? `${line.kind.toUpperCase()}. ` : ''}${line.text}`,
      )
    told = (news.at(-1)?.seq ?? told) + 1

    const [next] = (await api.overview.today.query()).decide
    if (next?.kind === 'approval') {
      audience.tell(`\n${describeApproval(await api.approvals.get.query({ id: next.approval.id }))}`)
      if (await audience.agrees('Countersign and publish?')) await api.approvals.sign.mutate(next.approval)
      else await api.approvals.reject.mutate({ id: next.approval.id })
    } else if (next?.kind === 'contradicted' && !sentBack) {
      audience.tell('\nWeb says that it is done. The office fetched the site itself, and found:')
      for (const { name, outcome, excerpts: [words] = [] } of next.detail.claims.flatMap(
        (claim) => claim.details.sources,
      )) {
        if (outcome === 'failed' && words) audience.tell(`  ${name}\n    ${words.before}[${words.match}]${words.after}`)
      }
      sentBack = await audience.agrees('Send it back to Web?')
      if (!sentBack) return
      await api.jobs.return.mutate({ id: job, note: 'The old wording is still on these pages.' })
    } else {
      return
    }
    audience.tell('')
  }
}
