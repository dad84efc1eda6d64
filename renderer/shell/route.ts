import { useDeferredValue, useEffect, useSyncExternalStore } from 'react'

export const screens = [
  'today',
  'approvals',
  'inbox',
  'team',
  'work',
  'projects',
  'memory',
  'forecasts',
  'log',
  'connections',
  'machines',
  'settings',
] as const

export type Screen = (typeof screens)[number]

/** The address of a screen, or of one thing on it. */
export function to(screen: Screen, ...ids: string[]) {
  return ['#', screen, ...ids].join('/')
}

export function go(screen: Screen, ...ids: string[]) {
  location.hash = to(screen, ...ids)
}

function subscribe(changed: () => void) {
  addEventListener('hashchange', changed)
  return () => removeEventListener('hashchange', changed)
}

export function useHash() {
  return useSyncExternalStore(subscribe, () => location.hash)
}

export function readRoute(hash: string) {
  const [, screen, ...ids] = hash.split('/')
  return { screen: screen || 'today', ids }
}

/**
 * Writes the item that a list opened with into the address. Otherwise another that arrives at the top would take its
 * place under the owner's eyes.
 */
export function usePinned(screen: Screen, chosen: string | undefined, first: string | undefined) {
  useEffect(() => {
    const here = readRoute(location.hash)
    if (!chosen && first && here.screen === screen && !here.ids[0]) location.replace(to(screen, first))
  }, [screen, chosen, first])
  // Deferred, so that the list stays on the screen while the item loads.
  return useDeferredValue(chosen ?? first)
}
