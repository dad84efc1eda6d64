import { Check, CircleCheck, CircleDashed, ShieldCheck, TriangleAlert } from 'lucide-react'
import type { ApprovalDetail } from '../office/views.ts'
import { to } from '../shell/route.ts'
import { Badge, type Status } from '../ui/Badge.tsx'
import { roleIcon } from '../ui/roleIcon.ts'
import { Tile } from '../ui/Tile.tsx'
import { moment } from '../ui/time.ts'

const reviews = {
  agrees: { tone: 'good', icon: CircleCheck, word: 'No objections' },
  objects: { tone: 'warn', icon: TriangleAlert, word: 'Objects' },
  none: { tone: 'warn', icon: CircleDashed, word: 'Not reviewed' },
} satisfies Record<string, Status>

/** Who wants it and why, and what a colleague made of it. */
export function Background({ approval }: { approval: ApprovalDetail }) {
  const { roleTitle, review, state } = approval
  return (
    <div className="grid grid-cols-1 divide-y text-small *:grid *:grid-cols-1 *:justify-items-start *:gap-2 *:py-6 *:first:pt-0">
      <section>
        <h2 className="label">Proposed by</h2>
        <p className="flex w-full items-center gap-2">
          <Tile icon={roleIcon(roleTitle)} />
          <span className="grow truncate text-body font-medium">{roleTitle}</span>
          <span className="text-caption text-ink-3">{moment(approval.proposedAt)}</span>
        </p>
        <p className="max-w-full font-serif text-letter/5.75 whitespace-pre-line text-ink-2 italic">{approval.why}</p>
        <a
          className="link max-w-full"
          href={approval.job.includes('@') ? to('machines') : to('team', approval.role, approval.job)}
        >
          {approval.jobTitle}
        </a>
        {approval.basedOn.length > 0 && (
          <p className="max-w-full text-ink-2">
            Based on {approval.basedOn.map((path) => path.split(/[\\/]/).at(-1)).join(', ')}. If that changes first,
            this is not sent.
          </p>
        )}
      </section>
      <section>
        <h2 className="label">Independent review</h2>
        {review ? (
          <>
            <p className="flex flex-wrap items-center gap-2">
              <Tile icon={ShieldCheck} />
              <span className="text-body font-medium">{review.byTitle}</span>
            </p>
            <Badge status={review.ok ? reviews.agrees : reviews.objects} />
            {review.problems.map((problem, n) => (
              <p key={n} className="max-w-full text-ink-2">
                {problem}
              </p>
            ))}
            {review.checked.map((point, n) => (
              <p key={n} className="flex max-w-full gap-2 text-ink-2">
                <Check className="mt-0.5 text-good" />
                <span className="min-w-0">{point}</span>
              </p>
            ))}
            {approval.edited && <p className="text-ink-3">The review was of the wording before your edit.</p>}
          </>
        ) : state === 'in-review' ? (
          <p className="text-ink-2">A colleague is reading it now.</p>
        ) : (
          <>
            <Badge status={reviews.none} />
            <p className="text-ink-2">No other role has read this.</p>
          </>
        )}
      </section>
      {state === 'waiting' && (
        <section>
          <h2 className="label">If you do nothing</h2>
          <p className="text-ink-2">Nothing goes out. When it expires, {roleTitle} is told and may propose it again.</p>
        </section>
      )}
    </div>
  )
}
