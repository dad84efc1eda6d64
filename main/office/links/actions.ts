// Whatever a role sends to another owner's office goes outside, so each kind of it is an action.
import { z } from 'zod'
import { defineAction, NotSent, type Frozen, type Sending } from '../approvals/action.ts'
import { fieldsOf, type Preview } from '../approvals/preview.ts'
import { baseOf, isAddress } from '../files/access.ts'
import { filesUnder } from '../files/walk.ts'
import { points, prose } from '../letters/letter.ts'
import type { Office } from '../office.ts'
import { checkSchema } from '../overview/checks/checks.ts'
import { nameInParcel } from '../parcels/names.ts'
import { messageOf, Refusal } from '../refusal.ts'
import { headline } from '../wording.ts'
import { getLink, offerSchema, partsOf } from './links.ts'

const to = z.string().max(200)

const outwardSchema = z.strictObject({
  kind: z.literal('link.send'),
  /** ROLE@NAME, or for an arm ARM@NAME. */
  to,
  letter: z.enum(['handover', 'message', 'feedback', 'report', 'call']),
  text: prose,
  format: prose.optional(),
  limits: prose.optional(),
  openPoints: points.optional(),
  risks: points.optional(),
  claims: z.array(z.strictObject({ text: z.string().optional(), check: checkSchema.optional() })).optional(),
  /** Paths, whose frozen copies go along, and addresses. */
  context: points.optional(),
  /** For a call of an arm. */
  input: z.record(z.string(), z.unknown()).optional(),
  /** For a message: the job that it concerns. */
  job: z.string().optional(),
  wait: z.boolean().optional(),
})

export type Outward = z.infer<typeof outwardSchema>

function previewOf({ action, files }: Frozen<Outward>): Preview {
  const { kind: _, letter, context = [], wait: __, job: ___, ...said } = action
  const fields = fieldsOf({ ...said, addresses: context.filter(isAddress).join('\n') })
  const heading = `A ${letter} to another owner's office`
  return { kind: 'fields', heading, fields: fields.filter(({ value }) => value && value !== '[]'), attachments: files }
}

async function certainly<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw error instanceof Refusal ? new NotSent(messageOf(error)) : error
  }
}

export const linkSend = defineAction({
  kind: 'link.send',
  schema: outwardSchema,
  fileFields: ['context'],
  targetFields: ['to'],
  subjects: ({ to }) => [to, partsOf(to).machine],
  async files({ context = [], letter }, actor) {
    const named = context.filter((one) => !isAddress(one))
    const found = await Promise.all(named.map(async (path) => ({ path, under: await filesUnder(actor, path) })))
    return found.flatMap(({ path, under }, index) =>
      under.map((file) => {
        const name = nameInParcel(baseOf(actor), path, file)
        return { path: file, name: letter === 'call' ? `${index + 1}/${name}` : name }
      }),
    )
  },
  // A link that was revoked and made anew under the same name may lead to somebody else.
  target: ({ action }, { office }) => getLink(office, partsOf(action.to).machine).fingerprint,
  title: ({ action }) => `Send a ${action.letter} to ${action.to}: ${headline(action.text)}`,
  preview: previewOf,
  destinations: ({ action }) => [action.to],
  covers: ({ action, files }) => [action.to, ...files.map(({ name }) => name)],
  send: (frozen, sending: Sending<unknown>) =>
    certainly(async () => (await import('./signed.ts')).sendSigned(frozen, sending)),
})

export const linkInvite = defineAction({
  kind: 'link.invite',
  schema: z.strictObject({
    kind: z.literal('link.invite'),
    name: to.describe("The other owner's office"),
    roles: z.array(to).max(500).describe('The roles that it may give work to'),
    listen: to.describe("This machine's address"),
  }),
  target: () => null,
  title: ({ action }) => `Invite another owner's office: ${action.name}`,
  preview: ({ action: { name, roles, listen } }) => ({
    kind: 'fields',
    fields: fieldsOf({
      Office: name,
      'May give work to': roles.join(', ') || 'nobody',
      'This office listens on': listen,
    }),
  }),
  covers: ({ action }) => [action.name],
  send: ({ action: { name, roles, listen } }, { office }: { office: Office }) =>
    certainly(async () => {
      const { invite } = await import('./invitations.ts')
      await invite(office, { name, listen, offer: offerSchema.parse({ roles }), sameOwner: false, hours: 24 })
      return { text: 'The invitation is under Machines. Save it there, and carry it over within a day.' }
    }),
})
