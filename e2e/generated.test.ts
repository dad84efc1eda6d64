import { expect, test } from 'vitest'
import { desk } from './desk.ts'
import { generateShop } from './generated.ts'
import { webServer } from './servers.ts'

const SHOPS = 40
const FIRST_SEED = Number(process.env.SEED ?? 1)

test('of 1,200 generated claims, no false one is verified and no true one contradicted', async ({ annotate }) => {
  const shops = Array.from({ length: SHOPS }, (_, n) => generateShop(FIRST_SEED + n))
  const sites = await Promise.all(shops.map((shop) => webServer(shop.pages)))
  const { write, report } = await desk({ sites })
  const judged = []
  for (const [n, shop] of shops.entries()) {
    write(shop.files)
    const made = shop.claimsAt(sites[n].url)
    const { claims } = await report(made.map(({ text, check }) => ({ text, check })))
    judged.push(...made.map((one, at) => ({ ...one, verdict: claims[at].verdict, evidence: claims[at].evidence })))
  }
  const checkable = judged.filter((one) => one.isTrue && one.checkable)
  const missed = checkable.filter((one) => one.verdict !== 'verified')
  const untrue = judged.filter((one) => !one.isTrue && one.checkable)
  await annotate(
    `${checkable.length - missed.length} of ${checkable.length} true claims verified; ${untrue.length} false; ${judged.length} in all`,
  )

  expect(judged).toHaveLength(1200)
  expect(Math.min(checkable.length, untrue.length)).toBeGreaterThan(300)
  expect(judged.filter((one) => (!one.isTrue || !one.checkable) && one.verdict === 'verified')).toEqual([])
  expect(judged.filter((one) => one.isTrue && one.verdict === 'contradicted')).toEqual([])
  expect(missed.length / checkable.length, JSON.stringify(missed.slice(0, 5), null, 1)).toBeLessThanOrEqual(0.05)
})
