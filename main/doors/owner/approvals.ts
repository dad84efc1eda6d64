import { z } from 'zod'
import { bringBack, settleItem } from '../../office/approvals/again.ts'
import { getApproval, isUnderWay } from '../../office/approvals/approvals.ts'
import {
  acknowledgeApproval,
  declineApproval,
  editApproval,
  sendTrial,
  settleApproval,
  signApproval,
  stopSending,
} from '../../office/approvals/decisions.ts'
import { approvalsAsCsv } from '../../office/approvals/export.ts'
import {
  approvalDetail,
  approvalView,
  listApprovals,
  openApprovals,
  type ApprovalDetail,
  type ApprovalView,
} from '../../office/approvals/views.ts'
import { readCopy } from '../../office/files/copies.ts'
import { prose } from '../../office/letters/letter.ts'
import { isFar } from '../../office/links/links.ts'
import { decideFar, regionsOf } from '../../office/links/regions.ts'
import { byId, id, page, procedure, router } from './trpc.ts'

/** How long signing waits for the outcome before it answers "sending". */
const PATIENCE_MS = 3000

const sha256 = z.hash('sha256')

export const approvals = router({
  /** Those that wait for the owner, a reviewer or a send. */
  open: procedure.query(({ ctx: { office } }) => [
    ...openApprovals(office),
    ...regionsOf(office).flatMap((one) => one.approvals),
  ]),
  list: procedure.input(page.prefault({})).query(({ ctx, input }) => listApprovals(ctx.office, input)),
  get: procedure
    .input(byId)
    .query(({ ctx, input }) =>
      isFar(input.id)
        ? decideFar<ApprovalDetail>(ctx.office, { do: 'get', ...input })
        : approvalDetail(ctx.office, input.id),
    ),
  /** The frozen bytes of an attachment or page, in base64. */
  file: procedure
    .input(z.object({ sha256, id: id.default('') }))
    .query(({ ctx, input }) =>
      isFar(input.id)
        ? decideFar<string>(ctx.office, { do: 'file', ...input })
        : readCopy(ctx.office, input.sha256).toString('base64'),
    ),
  /** Replaces fields of the action without signing it. Returns the new hash. */
  edit: procedure
    .input(z.object({ id, hash: sha256, changes: z.record(z.string(), z.unknown()) }))
    .mutation(({ ctx, input }) =>
      isFar(input.id)
        ? decideFar<string>(ctx.office, { do: 'edit', ...input })
        : editApproval(ctx.office, input.id, input.hash, input.changes),
    ),
  /** Signs what has this hash, and sends it at once. Also tries a failed one again. */
  sign: procedure.input(z.object({ id, hash: sha256 })).mutation(async ({ ctx: { office }, input }) => {
    if (isFar(input.id)) return decideFar<ApprovalView>(office, { do: 'sign', ...input })
    await signApproval(office, input.id, input.hash)
    const ended = (): boolean => !isUnderWay(getApproval(office, input.id))
    await office.store.until(ended, AbortSignal.timeout(PATIENCE_MS)).catch(() => false)
    return approvalView(office, getApproval(office, input.id))
  }),
  return: procedure
    .input(z.object({ id, note: prose }))
    .mutation(({ ctx, input }) =>
      isFar(input.id)
        ? decideFar<void>(ctx.office, { do: 'return', ...input })
        : declineApproval(ctx.office, input.id, 'returned', input.note),
    ),
  /** Also gives up on a failed one. */
  reject: procedure
    .input(z.object({ id, note: prose.optional() }))
    .mutation(({ ctx, input }) =>
      isFar(input.id)
        ? decideFar<void>(ctx.office, { do: 'reject', ...input })
        : declineApproval(ctx.office, input.id, 'rejected', input.note),
    ),
  /** Takes a send that only partly went out off the queue. */
  acknowledge: procedure
    .input(byId)
    .mutation(({ ctx, input }) =>
      isFar(input.id)
        ? decideFar<void>(ctx.office, { do: 'acknowledge', ...input })
        : acknowledgeApproval(ctx.office, input.id),
    ),
  /** Puts an expired draft, or the failed items of a batch, back in the queue. Returns the card that waits. */
  bringBack: procedure
    .input(byId)
    .mutation(async ({ ctx, input }) =>
      isFar(input.id)
        ? input.id.replace(/^[^@]*/, await decideFar<string>(ctx.office, { do: 'bringBack', ...input }))
        : bringBack(ctx.office, input.id),
    ),
  /** Stops the rest of a batch or a mailing. */
  stop: procedure
    .input(byId)
    .mutation(({ ctx, input }) =>
      isFar(input.id) ? decideFar<void>(ctx.office, { do: 'stop', ...input }) : stopSending(ctx.office, input.id),
    ),
  /** Sends the owner a test of a mailing, and returns the address. */
  test: procedure
    .input(z.object({ id, hash: sha256 }))
    .mutation(({ ctx, input }) =>
      isFar(input.id)
        ? decideFar<string>(ctx.office, { do: 'test', ...input })
        : sendTrial(ctx.office, input.id, input.hash),
    ),
  settleItem: procedure
    .input(z.object({ id, item: z.string().max(320), arrived: z.boolean() }))
    .mutation(({ ctx, input }) =>
      isFar(input.id)
        ? decideFar<void>(ctx.office, { do: 'settleItem', ...input })
        : settleItem(ctx.office, input.id, input.item, input.arrived),
    ),
  /** Every approval, as CSV. */
  export: procedure.query(({ ctx }) => approvalsAsCsv(ctx.office)),
  /** Says whether a send of unknown outcome arrived. */
  settle: procedure
    .input(z.object({ id, arrived: z.boolean() }))
    .mutation(({ ctx, input }) =>
      isFar(input.id)
        ? decideFar<void>(ctx.office, { do: 'settle', ...input })
        : settleApproval(ctx.office, input.id, input.arrived),
    ),
})
