// Both ends of a call of an arm over a link.
import { z } from 'zod'
import type { Link } from '../links/links.ts'
import { askOffice, type Service } from '../links/requests.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { parseOrRefuse, Refusal } from '../refusal.ts'
import type { Call } from '../tools/tool.ts'
import type { Arm } from './arm.ts'

const WITHIN_MS = 10 * 60_000
const MOST_BYTES = 20 << 20

const callSchema = z.object({ input: z.unknown(), files: z.array(z.string()).max(100) })

/** Has the other machine do an arm's work. */
export async function workOn(
  office: Office,
  link: Link,
  arm: Arm,
  input: object,
  files: Buffer[],
  signal?: AbortSignal,
): Promise<object> {
  if (files.reduce((sum, { length }) => sum + length, 0) > MOST_BYTES)
    throw new Refusal(`A call to another machine holds at most ${MOST_BYTES >> 20} MB of files.`)
  const asked = { input, files: files.map((bytes) => bytes.toString('base64')) }
  const answer = await askOffice(office, link, `arm ${arm.name}`, asked, { withinMs: WITHIN_MS, signal })
  return parseOrRefuse(arm.result ?? z.looseObject({}), answer, `The answer of ${link.id}`)
}

export async function borrow(call: Call, link: Link, arm: Arm, input: object, files: Buffer[]): Promise<object> {
  const result = await workOn(call.office, link, arm, input, files, call.run?.ended.signal)
  return { ...(arm.finish ? await arm.finish(result, input, call, link.id) : result), on: link.id }
}

export function armService(arm: Arm): Service {
  return {
    atOnce: arm.atOnce,
    admit(_office, { offer }) {
      if (!offer.arms.includes(arm.name)) throw new Refusal(`It does not lend ${arm.name} over this link.`)
    },
    perHour: ({ offer }) => offer.armCallsPerHour,
    async serve(office, link, asked) {
      const call = parseOrRefuse(callSchema, asked, 'The call')
      const input = parseOrRefuse(arm.input, call.input, `The input of ${arm.name}`)
      log(office, { actor: 'office', kind: 'link', text: `Lent ${arm.title} to ${link.id}` })
      const files = call.files.map((base64) => Buffer.from(base64, 'base64'))
      return arm.work(input, files, office)
    },
  }
}
