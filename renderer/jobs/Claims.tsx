import { ArrowUpRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Job } from '../office/views.ts'
import { Badge, tints } from '../ui/Badge.tsx'
import { isWebAddress, OutsideLink } from '../ui/OutsideLink.tsx'
import { verdicts } from '../ui/statuses.ts'
import { clockWithSeconds, moment } from '../ui/time.ts'
import { count } from '../ui/words.ts'

type Claim = Job['claims'][number]
type Source = Claim['details']['sources'][number]

const MOST_SOURCES = 8
const order = ['contradicted', 'not-verified', 'verified']

/** A report's claims, problems first, each with what the office itself found. */
export function Claims({ job }: { job: Job }) {
  const claims = job.claims.toSorted((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict))
  return (
    <ul className="@container grid gap-4">
      {claims.map((claim) => (
        <Row key={claim.id} verdict={claim.verdict}>
          <Evidence claim={claim} who={job.roleTitle} />
        </Row>
      ))}
      {claims.length === 0 && (
        <Row verdict="not-verified">
          <p>The report made no claim that could be checked</p>
        </Row>
      )}
    </ul>
  )
}

function Row({ verdict, children }: { verdict: Claim['verdict']; children: ReactNode }) {
  return (
    <li className="grid items-start justify-items-start gap-1.5 @md:grid-cols-[7.25rem_minmax(0,1fr)]">
      <Badge status={verdicts[verdict]} />
      <div className="grid w-full grid-cols-1 gap-0.5 pt-px">{children}</div>
    </li>
  )
}

/** The office's summary, without the list of places that the table under it gives too. */
function headline(summary: string, problems: Source[]) {
  const [, opening, share] = /^([^:]*?(\d+ of [^:]+)): /.exec(summary) ?? []
  const [first, second] = problems
  if (!first || !opening) return summary
  if (problems.some(({ outcome, note }) => outcome !== 'failed' || note !== first.note)) return opening
  if (share?.startsWith('1 of 1 ')) return `${first.title ?? first.name} ${first.note}`
  return `${share} ${second ? 'disagree: each' : 'disagrees: it'} ${first.note}`
}

function Evidence({ claim, who }: { claim: Claim; who: string }) {
  const { statement, summary, sources, missed } = claim.details
  const problems = sources.filter((source) => source.outcome !== 'passed')
  return (
    <>
      <p className={claim.verdict === 'contradicted' ? 'font-semibold' : ''}>{headline(summary, problems)}</p>
      <p className="text-small text-ink-3">
        {claim.sentence && (
          <>
            {who} said{claim.source === 'report' ? '' : ' in its summary'}:{' '}
            <i className="font-serif text-[0.9375rem] text-ink-2">{claim.sentence}</i>
            {claim.check && ' · '}
          </>
        )}
        {claim.source === 'brief' && `Your check. ${statement}. `}
        {claim.check && <span className="whitespace-nowrap">Checked {moment(claim.checkedAt)}</span>}
      </p>
      {claim.withdrawn && (
        <p className="text-small text-warn">
          <s>{verdicts[claim.withdrawn.verdict].word}</s> was withdrawn
          {claim.lowered && claim.verdict === 'not-verified'
            ? ` by the overview: ${claim.lowered}`
            : ' when a later check came out differently.'}
        </p>
      )}
      {claim.retryAt && (
        <p className="text-small text-ink-2">
          It was sent only just now, and a site can take minutes to show a change. The office tries again at{' '}
          {clockWithSeconds(claim.retryAt)}.
        </p>
      )}
      {missed && (
        <p className="text-small text-ink-3">
          A later check ({moment(missed.at)}) could not look, so this stands. {missed.why}
        </p>
      )}
      {problems.length > 0 && <Sources sources={problems} />}
      {problems.length === 0 && sources.length > 0 && (
        <details>
          <summary className="w-fit text-small text-ink-3 hover:text-ink">What was looked at</summary>
          <Sources sources={sources} />
        </details>
      )}
    </>
  )
}

function Sources({ sources }: { sources: Source[] }) {
  const rows = (some: Source[]) => (
    <ul className="grid grid-cols-1 gap-1.5">
      {some.map((source) => (
        <SourceRow key={source.name} source={source} />
      ))}
    </ul>
  )
  return (
    <div className="mt-1.5 rounded-control border bg-paper px-3 py-2 text-small">
      {rows(sources.slice(0, MOST_SOURCES))}
      {sources.length > MOST_SOURCES && (
        <details>
          <summary className="my-1.5 w-fit text-ink-3">{count(sources.length - MOST_SOURCES, 'more', 'more')}</summary>
          {rows(sources.slice(MOST_SOURCES))}
        </details>
      )}
    </div>
  )
}

// A few words on each side keep a place to one line.
const lastWords = (text: string) => (text.length > 20 ? `…${text.slice(-20).replace(/^\S*\s/, '')}` : text)
const firstWords = (text: string) => (text.length > 16 ? `${text.slice(0, 16).replace(/\s\S*$/, '')}…` : text)

function SourceRow({ source }: { source: Source }) {
  const excerpt = source.excerpts?.find((one) => one.match)
  return (
    <li
      title={source.sha256 && `Fingerprint of what was read (SHA-256): ${source.sha256}`}
      className="grid gap-x-3 @md:grid-cols-[7.5rem_minmax(0,1fr)]"
    >
      <span className="font-medium">
        <OutsideLink href={source.name} className="hover:underline">
          {source.title ?? source.name}
          {isWebAddress(source.name) && <ArrowUpRight className="ml-1 inline size-3 text-ink-3" />}
        </OutsideLink>
      </span>
      <span className="text-ink-2">
        {excerpt ? (
          <>
            {lastWords(excerpt.before)}
            <mark
              className={`rounded-sm box-decoration-clone px-1 py-px font-semibold ${source.outcome === 'passed' ? tints.good : tints.bad}`}
            >
              {excerpt.match}
            </mark>
            {firstWords(excerpt.after)}
          </>
        ) : (
          [source.note, source.excerpts?.map(({ before, after }) => `“${before}${after}”`)[0]]
            .filter(Boolean)
            .join('. It reads ')
        )}
      </span>
    </li>
  )
}
