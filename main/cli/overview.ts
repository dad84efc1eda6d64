import type { Command } from 'commander'
import type { Today } from '../office/overview/today.ts'
import { everyPage, table, withOffice } from './command.ts'

export function describeToday({ decide, stuck, done, findings }: Today): string {
  const sections = Object.entries({ 'You decide': decide, Stuck: stuck, Done: done, 'Also noticed': findings })
  const filled = sections.filter(([, items]) => items.length > 0)
  return (
    filled.map(([heading, items]) => [heading, ...items.map((item) => `  - ${item.text}`)].join('\n')).join('\n\n') ||
    'Nothing to report.'
  )
}

export function addOverviewCommands(program: Command): void {
  program
    .command('overview')
    .description('what you decide, what is stuck, and what is done')
    .option('--recheck', 'run the checks again first')
    .action(
      withOffice<{ recheck?: boolean }>(async (api, { options }) => {
        if (options.recheck) await api.overview.recheck.mutate({})
        const today = await api.overview.today.query()
        return { json: today, text: describeToday(today) }
      }),
    )

  program
    .command('log')
    .description('everything that happened, oldest first')
    .option('--job <id>', 'only this job')
    .action(
      withOffice<{ job?: string }>(async (api, { options: { job } }) => {
        if (job) await api.jobs.get.query({ id: job })
        const lines = await everyPage((page) => api.log.list.query({ ...page, job }))
        const rows = lines.map(({ at, actor, kind, text }) => [at, actor, kind, text.replaceAll('\n', ' ')])
        return {
          json: lines.map((line) => ({ ...line, detail: JSON.parse(line.detail ?? 'null') as unknown })),
          text: table(rows, 'The log is empty.'),
        }
      }),
    )
    .command('verify')
    .description('check that no line of the log was changed or taken out')
    .action(
      withOffice(async (api) => {
        const verdict = await api.log.verify.mutate()
        if (verdict.ok) return { json: verdict, text: `The log is whole: ${verdict.lines} lines.` }
        return {
          json: verdict,
          text: '',
          failure: `The log's chain is broken at line ${verdict.brokenAt}: it was changed outside the office.`,
        }
      }),
    )
}
