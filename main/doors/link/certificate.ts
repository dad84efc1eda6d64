import { hash, X509Certificate } from 'node:crypto'
import type { Office } from '../../office/office.ts'
import { keep, recall } from '../../office/settings/settings.ts'

export interface Certificate {
  cert: string
  key: string
  fingerprint: string
}

export function fingerprintOf(der: Buffer): string {
  return hash('sha256', der)
}

/** The office's own, made at first need. Others trust its fingerprint alone, so its names and dates mean nothing. */
export async function certificateOf(office: Office): Promise<Certificate> {
  const kept = recall<Omit<Certificate, 'key'>>(office, 'link certificate')
  if (kept) return { ...kept, key: office.secrets.get('the link certificate') ?? '' }
  const { generate } = await import('selfsigned')
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'Countersign' }], {
    keyType: 'ec',
    algorithm: 'sha256',
  })
  const fingerprint = fingerprintOf(new X509Certificate(cert).raw)
  office.store.transaction(() => {
    office.secrets.set('the link certificate', key)
    keep(office, 'link certificate', { cert, fingerprint })
  })
  return { cert, key, fingerprint }
}
