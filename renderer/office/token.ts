const KEY = 'countersign.token'

/** Only the phone door speaks TLS. */
export const onPhone = location.protocol === 'https:'

/** Exchanges the code of a pairing, if the address holds one, for this phone's own token. */
export async function takePairing() {
  const code = /^#pair=(.+)/.exec(location.hash)?.[1]
  if (!code) return
  const answer = await fetch('/pair', { method: 'POST', headers: { authorization: `Bearer ${code}` } })
  if (answer.ok) localStorage.setItem(KEY, ((await answer.json()) as { token: string }).token)
  history.replaceState(null, '', '#/today')
}

/** The office opens the page with its token in the address, where history and screenshots would keep it. */
export function takeToken() {
  const [, token, route = ''] = /^#token=([^&]+)(?:&(.*))?$/.exec(location.hash) ?? []
  if (!token) return false
  localStorage.setItem(KEY, decodeURIComponent(token))
  history.replaceState(null, '', `#${route || '/today'}`)
  return true
}

export function keptToken() {
  return localStorage.getItem(KEY) ?? ''
}
