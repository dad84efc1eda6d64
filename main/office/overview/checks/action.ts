import { z } from 'zod'
import { actionKindOf } from '../../approvals/action.ts'
import { approvalTitle, standings, type Approval } from '../../approvals/approvals.ts'
import type { CheckKind, Result } from './check.ts'

const schema = z.strictObject({ kind: z.literal('action'), approval: z.string().min(1).max(200) })

export const action = {
  schema,
  statement: () => 'The office has a receipt for it',
  async run(check, { office, job }) {
    // A twin that was proposed by another chain counts too, because this chain waited for it.
    const approval = office.store.get<Approval>(
      `SELECT * FROM approvals WHERE id = ? AND EXISTS (
         SELECT 1 FROM jobs JOIN waits ON waits.job = jobs.id WHERE chain = ? AND subject = approvals.id)`,
      check.approval,
      job.chain,
    )
    const finding = (outcome: Result['outcome'], summary: string): Result => ({
      outcome,
      summary,
      sources: [],
      covers: [],
    })
    if (!approval) return finding('unchecked', 'No such action belongs to this chain of work')
    const title = approvalTitle(office, approval)
    const { state, receipt, frozen } = approval
    if (state === 'unknown' || state === 'sending') return finding('unchecked', `“${title}” ${standings[state]}`)
    if (!receipt) return finding('failed', `There is no receipt: “${title}” ${standings[state]}`)
    const covers = actionKindOf(office, frozen.action.kind).covers(frozen, receipt)
    return { ...finding('passed', `Receipt for “${title}”: ${receipt.text}`), covers }
  },
} satisfies CheckKind<z.infer<typeof schema>>
