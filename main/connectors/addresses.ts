import { z } from 'zod'

/** Only on this machine may a secret travel without TLS. */
export function isLoopback({ hostname }: URL): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname)
}

/** The host as a socket wants it. */
export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '')
}

export function isSafeWebAddress(text: string): boolean {
  const url = URL.parse(text)
  if (!url || url.username || url.password) return false
  return url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url))
}

export const serviceAddress = z
  .string()
  .trim()
  .refine(isSafeWebAddress, 'must begin with https:// (http:// only on this computer), and hold no user or password')
