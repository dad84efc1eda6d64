import type { RequestListener } from 'node:http'
import sirv from 'sirv'

const HEADERS = {
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; " +
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
}

/** The screens' files. They hold nothing of any office. */
export function servePages(screens: string): RequestListener {
  let files: RequestListener | undefined
  return (request, response) => {
    response.setHeaders(new Map(Object.entries(HEADERS)))
    files ??= sirv(screens, { dev: true, etag: true })
    files(request, response)
  }
}
