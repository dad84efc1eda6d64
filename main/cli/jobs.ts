import type { Command } from 'commander'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { JobView } from '../office/jobs/views.ts'
import type { Check } from '../office/overview/checks/checks.ts'
import { addChangeCommands } from './changes.ts'
import { collect, everyPage, parseJson, parseNumber, table, withOffice } from './command.ts'

interface BriefOptions {
  goal?: string
  file?: string
  check?: Check[]
  key?: string
  format?: string
  limits?: string
  project?: string
  budgetUsd?: number
  context?: string[]
}

function describe(job: JobView): string {
  const claims = job.claims.map(
    (claim) => `\n${claim.verdict}: ${claim.text}\n  ${claim.evidence.replaceAll('\n', '\n  ')}`,
  )
  const lines = [
    `${job.id}: ${job.roleTitle}, ${job.state}`,
    job.reason,
    `Goal: ${job.goal}`,
    job.summary && `Report: ${job.summary}`,
  ]
  return [...lines.filter(Boolean), ...claims].join('\n')
}

export function addJobCommands(program: Command): void {
  program
    .command('brief <role>')
    .description('start a job')
    .option('--goal <text>', 'what is to be done')
    .option('--file <letter.md>', 'a brief in Markdown')
    .option('--format <text>', 'the form that the result should take')
    .option('--limits <text>', 'what not to do')
    .option('--project <name>', 'the project to work in')
    .option('--paths <path...>', 'the only parts of the project that it may change')
    .option('--context <link>', 'a path or an address that the job may read (repeatable)', collect(String))
    .option('--check <json>', 'a "done when" check (repeatable)', collect(parseJson))
    .option('--budget-usd <dollars>', 'the most that the whole job may spend', parseNumber)
    .option('--key <key>', 'the same key never starts a second job')
    .hook('preAction', (command) => {
      const { goal, file } = command.opts<BriefOptions>()
      if (goal === undefined && file === undefined) command.error('error: a brief needs --goal or --file')
    })
    .action(
      withOffice<BriefOptions>(async (api, { args: [role = ''], options }) => {
        const { file, key, check = [], context = [], office: _, json: __, ...given } = options
        const written = file ? await api.drafts.read.mutate({ text: readFileSync(file, 'utf8') }) : { goal: '' }
        const near = (folder: string) => (link: string) =>
          existsSync(resolve(folder, link)) ? resolve(folder, link) : link
        const links = [...(written.context ?? []).map(near(dirname(file ?? '.'))), ...context.map(near('.'))]
        const brief = { ...written, ...given, context: links, checks: [...(written.checks ?? []), ...check] }
        const started = await api.jobs.brief.mutate({ role, brief, key })
        return { json: started, text: `Briefed ${role}: ${started.job}` }
      }),
    )

  const job = program.command('job').description('list, show, stop and send back jobs')
  addChangeCommands(job)
  job
    .command('list')
    .description('list every job')
    .action(
      withOffice(async (api) => {
        const jobs = await everyPage((page) => api.jobs.list.query(page))
        const rows = jobs.map((one) => [
          one.id,
          one.role,
          one.state,
          one.state === 'done' && one.kind === 'work' ? one.verdict : '',
          one.title,
        ])
        return { json: jobs, text: table(rows, 'No jobs yet. Start one with "countersign brief".') }
      }),
    )
  job
    .command('show <id>')
    .description('show a job with its claims and their evidence')
    .action(
      withOffice(async (api, { args: [id = ''] }) => {
        const found = await api.jobs.get.query({ id })
        return { json: found, text: describe(found) }
      }),
    )
  job
    .command('stop <id>')
    .description('stop a job and all that stems from it')
    .action(
      withOffice(async (api, { args: [id = ''] }) => {
        await api.jobs.stop.mutate({ id })
        return { json: await api.jobs.get.query({ id }), text: 'Stopped.' }
      }),
    )
  job
    .command('return <id>')
    .description('send an ended job back to its role')
    .requiredOption('--note <text>', 'what is wrong')
    .action(
      withOffice<{ note: string }>(async (api, { args: [id = ''], options: { note } }) => {
        await api.jobs.return.mutate({ id, note })
        return { json: await api.jobs.get.query({ id }), text: 'Sent back.' }
      }),
    )

  const question = program.command('question').description("answer the roles' questions")
  question
    .command('list')
    .description('list the questions that wait for an answer')
    .action(
      withOffice(async (api) => {
        const questions = await api.questions.list.query()
        const rows = questions.map((one) => [one.id, one.role, one.question, one.options.join(' | ')])
        return { json: questions, text: table(rows, 'No questions.') }
      }),
    )
  question
    .command('answer <id> <text>')
    .description('answer one')
    .action(
      withOffice(async (api, { args: [id = '', answer = ''] }) => {
        await api.questions.answer.mutate({ id, answer })
        return { json: { id }, text: 'Answered.' }
      }),
    )
}
