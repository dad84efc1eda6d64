import { hash } from 'node:crypto'
import { expect, test } from 'vitest'
import { startOffice } from '../../../e2e/office.ts'
import { callTool } from '../tools/call.ts'
import { bounds } from './chains.ts'

const ROLES = ['a', 'b', 'c', 'd']

/** Agents with no process, so that hundreds of runs take seconds. What each does follows from the seed, its goal and its run. */
function chaos(seed) {
  const launch =
    ({ office, run, job }) =>
    async () => {
      let draws = 0
      const draw = (choices) =>
        choices[hash('sha256', [seed, job.request.goal, job.runs, draws++].join(), 'buffer')[0] % choices.length]
      const call = (name, input) => callTool(office, run, name, input)
      for (let step = draw([1, 2, 3]); step > 0; step--) {
        const [to, goal] = [draw(ROLES), `${job.request.goal}.${draw([1, 2, 3])}`]
        const [name, input] = draw([
          ['handover', { to, goal }],
          ['handover', { to, goal, wait: true }],
          ['handover', { to, goal: 'Again', wait: true }],
          ['handover', { to, goal, pass: true }],
          ['message', { to, text: 'Thank you', job: job.id }],
          ['delegate', { goal, format: 'Any', limits: 'None' }],
          ['search', {}],
        ])
        for (let times = draw([1, 1, 3]); times > 0; times--) await call(name, input)
        if (draw([0, 0, 0, 0, 0, 0, 0, 0, 0, 1])) {
          run.trouble = { kind: 'trouble', remedy: 'retry', afterMs: 0, text: 'Crashed.' }
          return 1
        }
      }
      if (draw([1, 1, 1, 1, 1, 1, 1, 0])) await call('report', { summary: 'Done.' })
      return 0
    }
  return { name: 'chaos', title: 'Chaos', usesOnlyTools: true, launch }
}

test.for([1, 2, 3, 4, 5, 6])(
  'agents that hand over, reply, repeat and crash at random always end within their bounds (seed %i)',
  async (seed) => {
    const office = await startOffice()
    const { store, runtimes } = office.inside
    runtimes.push(chaos(seed))
    for (const name of ROLES) await office.hire(`---\nname: ${name}\nruntime: chaos\n---`)
    for (const role of ROLES) await office.brief(role, `Brief for ${role}`)
    await office.idle()
    // A role that has failed too often holds its jobs for the owner, who here lets them go on.
    for (let tripped; (tripped = await office.api.breakers.list.query()).length > 0; await office.idle())
      await office.api.breakers.reset.mutate(tripped[0])

    const jobs = store.all('SELECT * FROM jobs')
    expect(jobs.length).toBeGreaterThan(ROLES.length)
    expect(jobs.filter((job) => !job.endedAt || (job.state !== 'done' && !job.reason))).toEqual([])
    for (const chain of Map.groupBy(jobs, (job) => job.chain).values()) {
      expect(chain.length).toBeLessThanOrEqual(bounds.jobs)
      expect(chain.reduce((runs, job) => runs + job.runs, 0)).toBeLessThanOrEqual(bounds.runs)
      for (const { descent } of chain)
        expect(Math.max(...ROLES.map((role) => descent.filter((one) => one === role).length))).toBeLessThanOrEqual(
          bounds.turnsOfOneRole,
        )
    }
    expect(store.all('SELECT * FROM waits WHERE open = 1')).toEqual([])
    expect(store.number('SELECT count(*) FROM events')).toBe(store.number('SELECT count(*) FROM waits'))
    expect(
      store.all(`SELECT job FROM log WHERE kind = 'breaker' AND job IS NOT NULL GROUP BY job HAVING count(*) > 1`),
    ).toEqual([])
    expect(await office.api.log.verify.mutate()).toMatchObject({ ok: true })
  },
)
