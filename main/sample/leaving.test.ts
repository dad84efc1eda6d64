import { existsSync, globSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startOffice } from '../../e2e/office.ts'
import { puppets } from '../../e2e/puppets.ts'

test('leaving the sample gives an empty office that still has the owner’s name and key', async () => {
  const { api, folder, until } = await startOffice({ sample: true })
  await api.settings.change.mutate({ ownerName: 'Marta' })
  await api.settings.setModelKey.mutate({ key: 'the-owners-key' })
  await api.office.leaveSample.mutate()

  const empty = () =>
    api.log.list.query({}).then(
      (lines) => lines.length === 0,
      () => false,
    )
  await until(empty)
  expect(await api.office.status.query()).toMatchObject({
    roles: 0,
    ownerName: 'Marta',
    businessName: '',
    paused: false,
  })
  expect((await api.settings.get.query()).modelKey).toBe('settings')
  expect(await api.projects.list.query()).toEqual([])
  expect(globSync('.countersign/backups/sample-*/shop/index.html', { cwd: folder })).toHaveLength(1)
  await api.office.openSample.mutate({})
  expect((await api.office.status.query()).roles).toBe(2)
})

test('an owner who has hired in the sample keeps that, and loses the sample’s unsent work', async () => {
  const office = await startOffice({ sample: true })
  const { api } = office
  await (await puppets(office)).hire('sales')
  await api.drafts.save.mutate({ brief: { goal: 'Mine' } })
  await office.brief('web', 'Change "€1,890" to "€1,960" everywhere on the site.')
  await office.idle()
  expect(await api.approvals.open.query()).toHaveLength(1)

  await api.office.leaveSample.mutate()
  expect(await api.roles.list.query()).toMatchObject([{ id: 'sales' }])
  expect(await api.drafts.list.query()).toMatchObject([{ brief: { goal: 'Mine' } }])
  expect([await api.approvals.open.query(), await api.connections.list.query()]).toEqual([[], []])
  expect(existsSync(join(office.folder, 'projects/shop/index.html'))).toBe(true)
  await expect(api.office.leaveSample.mutate()).rejects.toThrow('not the sample')
})
