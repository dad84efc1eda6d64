import ipaddr from 'ipaddr.js'
import dns from 'node:dns'
import type { LookupFunction } from 'node:net'

export class PrivateAddress extends Error {}

function isPrivate(address: string): boolean {
  return ipaddr.process(address).range() !== 'unicast'
}

/** Judges the very answer that the connection will use, so a name cannot point elsewhere between check and use. */
export const publicLookup: LookupFunction = (hostname, options, answer) => {
  dns.lookup(hostname, { ...options, all: true }, (error, addresses) => {
    if (error) answer(error, [])
    else if (addresses.some(({ address }) => isPrivate(address))) answer(new PrivateAddress(), [])
    else answer(null, addresses)
  })
}

export function isPrivateLiteral(url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, '')
  return ipaddr.isValid(host) && isPrivate(host)
}
