import { expect, onTestFinished, test } from 'vitest'
import { needsPrograms } from './needs.ts'
import { startOffice } from './office.ts'
import { ownPodman } from './podman.ts'
import { puppets } from './puppets.ts'
import { openScreens, see } from './screens.ts'

test('the owner lets a role spawn, sees what it spawned, and ends that', async (context) => {
  const office = await startOffice()
  const roles = await puppets(office)
  await roles.hire('lead', { project: 'shop', permissions: { never: ['spawn'] } })
  const { page, goTo, card, button, field, dialog, inspect } = await openScreens(context, office)
  await goTo('Team')
  await card('Lead').click()
  await button('Let it spawn roles').click()
  await field('At a time').fill('1')
  await inspect('spawning-bounds')
  await dialog.getByRole('button', { name: 'Save the permission' }).click()
  await see(page.getByText('May add 1 role at a time')).toBeVisible()

  await office.brief('lead')
  await (await roles.next('lead')).call('spawn', { template: 'writer' })
  await button('End now: Writer 2').scrollIntoViewIfNeeded()
  await inspect('spawning')
  await button('End now: Writer 2').click()
  await see(button('End now: Writer 2')).toBeHidden()
  expect(await office.api.roles.list.query()).toHaveLength(1)
})

test('the owner gives a project a container', async (context) => {
  needsPrograms('podman', 'runc', 'busybox', 'socat')(context)
  const podman = ownPodman()
  onTestFinished(() => podman.remove())
  const office = await startOffice({ env: podman.env })
  await office.api.projects.add.mutate({ name: 'shop' })
  const { page, goTo, button, field, dialog, inspect } = await openScreens(context, office)
  await goTo('Projects')
  await button('Use a container').click()
  const save = async (image) => {
    await field('Image').fill(image)
    await dialog.getByRole('button', { name: 'Save the container' }).click()
  }
  await save('localhost/absent')
  await see(dialog.getByRole('alert')).toContainText('podman pull localhost/absent')
  await inspect('project-container')
  await save(podman.image)
  await see(page.getByText(`Its commands run in ${podman.image}, with 2 cores`)).toBeVisible()
})
