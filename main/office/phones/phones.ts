// The phones that may read Today and sign. Only the hash of each one's token is kept.
import { randomBytes } from 'node:crypto'
import { digest } from '../links/invitations.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { newId, now } from '../store/store.ts'

export interface Phone {
  id: string
  name: string
  pairedAt: string
}

export function listPhones({ store }: Office): Phone[] {
  return store.all('SELECT id, name, pairedAt FROM phones ORDER BY rowid')
}

export function phoneWith({ store }: Office, token: string): Phone | undefined {
  return store.get('SELECT id, name, pairedAt FROM phones WHERE tokenHash = ?', digest(token))
}

/** Returns its token. */
export function addPhone(office: Office, name: string): string {
  const token = randomBytes(32).toString('base64url')
  office.store.transaction(() => {
    office.store.insert('phones', { id: newId('phone'), name, tokenHash: digest(token), pairedAt: now() })
    log(office, { actor: 'owner', kind: 'phone', text: `Paired the phone “${name}”` })
  })
  return token
}

export function revokePhone(office: Office, id: string): void {
  const phone = listPhones(office).find((one) => one.id === id)
  if (!phone) throw new Refusal('There is no such phone. "countersign phone list" shows them.')
  office.store.transaction(() => {
    office.store.run('DELETE FROM phones WHERE id = ?', id)
    log(office, { actor: 'owner', kind: 'phone', text: `Revoked the phone “${phone.name}”` })
  })
}
