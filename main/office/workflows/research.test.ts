import { expect, test } from 'vitest'
import { resultsIn, say, scriptedModel, use } from '../../../e2e/model.ts'
import { startOffice } from '../../../e2e/office.ts'
import { webServer } from '../../../e2e/servers.ts'

test('the research template catches a planted false citation, which its author left out of the claims', async () => {
  const site = await webServer({
    '/a': '<p>Northmill delivers within 10 days.</p>',
    '/b': '<p>Harbour asks half in advance.</p>',
  })
  const reviews = []
  let planted = true
  const model = await scriptedModel((request) => {
    const prompt = JSON.stringify(request.messages[0])
    const turns = request.messages.filter((message) => message.role === 'assistant').length
    if (request.tools.some((tool) => tool.name === 'review')) {
      reviews.push(request)
      return [
        use(
          'review',
          prompt.includes('contradicted') ? { ok: false, problems: ['The second citation is false.'] } : { ok: true },
        ),
      ]
    }
    const page = /Read (http[^\\]+)/.exec(prompt)?.[1]
    if (page)
      return [turns === 0 ? use('fetch', { url: page }) : use('report', { summary: resultsIn(request)[0].content })]
    if (turns === 0)
      return [
        say('My private hunch.'),
        ...['a', 'b'].map((path) =>
          use('delegate', { goal: `Read ${site.url}/${path}`, format: 'Quotes', limits: 'One page' }),
        ),
      ]
    const second = planted ? 'Harbour asks nothing in advance' : 'Harbour asks half in advance'
    planted = false
    const content = `Choose Northmill: ["delivers within 10 days"](${site.url}/a), and [“${second}”](${site.url}/b).`
    return [
      use('write', { path: /report-[\dT-]+\.md/.exec(prompt)[0], content }),
      use('report', { summary: 'Choose Northmill.' }),
    ]
  })
  const office = await startOffice({ env: model.env })
  await office.api.settings.change.mutate({ paused: true })
  const { job, hired } = await office.api.workflows.start.mutate({
    name: 'research',
    answers: { question: 'Which supplier: "Northmill" or {{other}}?' },
  })
  expect(hired).toEqual(['deep-researcher', 'critic'])
  // The open web does not include this machine.
  const researcher = await office.api.roles.get.query({ id: 'deep-researcher' })
  researcher.permissions.free.push(`fetch(${site.host})`)
  await office.api.roles.save.mutate({ id: researcher.id, file: researcher })
  await office.api.settings.change.mutate({ paused: false })
  await office.idle()

  const verdicts = (await office.log(job)).filter((line) => /verified|contradicted/.test(line.kind))
  expect(verdicts).toMatchObject([
    { kind: 'contradicted', text: expect.stringMatching(/1 of 2 citations.*\/b.*nothing in advance/) },
    { kind: 'verified' },
  ])
  expect(reviews).toHaveLength(2)
  expect(JSON.stringify(reviews)).not.toContain('private hunch')
  expect(await office.job(job)).toMatchObject({
    goal: 'Which supplier: "Northmill" or {{other}}?',
    state: 'done',
    verdict: 'verified',
  })
})

test('a template that lacks an answer hires nobody', async () => {
  const office = await startOffice()
  await expect(office.api.workflows.start.mutate({ name: 'research', answers: {} })).rejects.toThrow(
    'What do you want to know?',
  )
  expect(await office.api.roles.list.query()).toEqual([])
})
