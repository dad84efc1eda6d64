// An office with one role, which reports whatever a test tells it to.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { startOffice } from './office.ts'
import { puppets } from './puppets.ts'

/** `sites` are the test's servers that the role may fetch. */
export async function desk({ sites = [] as { host: string }[], fields = {}, env = {} } = {}) {
  const office = await startOffice({ env })
  const roles = await puppets(office)
  await roles.hire('web', { permissions: { free: sites.map(({ host }) => `fetch(${host})`) }, ...fields })
  const work = join(office.folder, 'roles/web/work')
  const finish = async (job, claims, summary?) => {
    await (await roles.next('web')).report(summary, claims)
    await office.idle()
    return office.job(job)
  }
  const report = async (claims, { summary, goal = 'Do the work', ...brief } = {}) =>
    finish(await office.brief('web', goal, brief), claims, summary)
  return {
    office,
    roles,
    work,
    /** One whole job, as it stands after its checks. */
    report,
    /** The same for a job that has begun. */
    finish,
    /** The claim that each check comes to. */
    check: async (...checks) => (await report(checks.map((check) => ({ check })))).claims,
    write: (files, folder = work) => {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true })
        writeFileSync(join(folder, name), content)
      }
    },
    today: async () => {
      await office.api.overview.inspect.mutate()
      return office.api.overview.today.query()
    },
    /** A job whose action the owner has signed, and whose next run is about to start. */
    send: async (action) => {
      const job = await office.brief('web')
      const { approval } = await (await roles.next('web')).finish('propose', { action, why: 'You asked.' })
      await office.idle()
      await office.sign(approval)
      return { job, approval }
    },
  }
}

export const verdicts = (claims) => claims.map((claim) => claim.verdict)
