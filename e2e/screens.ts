// What the tests of the screens share. With COUNTERSIGN_SCREENSHOTS set to a folder, they save a picture of each screen.
import { AxeBuilder } from '@axe-core/playwright'
import { expect as expectSoon } from '@playwright/test'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { openPage } from './browser.ts'

/** Playwright's assertions, which wait for the page to agree. */
export const see = expectSoon.configure({ timeout: 20_000 })

/** Opens the screens as the office would. The test fails if the page throws, or breaks its content policy. */
export async function openScreens(context, office, options?) {
  const page = await openPage(context, { reducedMotion: 'reduce', ...options })
  page.setDefaultTimeout(20_000)
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (line) => line.text().includes('Content Security Policy') && faults.push(line.text()))
  onTestFinished(() => expect(faults).toEqual([]))
  await page.goto(office.url)
  const button = (name) => page.getByRole('button', { name, exact: true })
  const link = (name) => page.getByRole('link', { name, exact: true })
  return {
    page,
    button,
    link,
    dialog: page.getByRole('dialog'),
    field: (name) => page.getByLabel(name, { exact: true }),
    region: (name) => page.getByRole('region', { name, exact: true }),
    card: (title) =>
      page.getByRole('region', { name: 'Org chart' }).getByRole('link', { name: new RegExp(`^${title}`) }),
    goTo: (screen) => page.getByRole('navigation').getByTitle(screen, { exact: true }).click(),
    /** Expects axe to find nothing serious on the screen as it is now. */
    inspect: async (name) => {
      const folder = process.env.COUNTERSIGN_SCREENSHOTS
      if (folder) await page.screenshot({ path: join(folder, `${name}.png`) })
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
      expect.soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name}: ${id}: ${html}`))).toEqual([])
    },
  }
}
