const KEY = 'countersign.token'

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
