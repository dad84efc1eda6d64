import { z } from 'zod'
import { getJob } from '../../office/jobs/jobs.ts'
import { clearFinding } from '../../office/overview/findings.ts'
import { houseFindings } from '../../office/overview/house.ts'
import { recheckToday, today } from '../../office/overview/today.ts'
import { recheck } from '../../office/overview/verify.ts'
import { id, procedure, router } from './trpc.ts'

export const overview = router({
  today: procedure.query(({ ctx }) => today(ctx.office)),
  clear: procedure.input(z.object({ key: z.string() })).mutation(({ ctx: { office }, input }) => {
    const finding = houseFindings(office).find(({ key }) => key === input.key)
    if (finding) clearFinding(office, finding)
  }),
  /** Checks one job again, or every job on the report. */
  recheck: procedure
    .input(z.object({ job: id.optional() }))
    .mutation(({ ctx: { office }, input }) =>
      input.job ? recheck(office, getJob(office, input.job)) : recheckToday(office),
    ),
})
