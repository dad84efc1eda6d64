import { useEffectEvent, useLayoutEffect } from 'react'

/**
 * Binds a letter, or `Ctrl Enter`, while `act` is given. Letters are off while typing, nothing reaches the screen
 * behind a dialog, and a held key counts once, so that it cannot sign its way down a queue.
 */
export function useKey(key: string, act: (() => void) | false | undefined) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!act || event.defaultPrevented || event.repeat || event.altKey) return
    if (document.querySelector('[role=dialog], [role=menu]')) return
    const typing = event.target instanceof Element && event.target.closest('input, textarea, select')
    const pressed = isCtrlEnter(event) ? 'Ctrl Enter' : event.ctrlKey || event.metaKey || typing ? '' : event.key
    if (pressed.toLowerCase() !== key.toLowerCase()) return
    event.preventDefault()
    act()
  })
  // Bound before the paint. An R that was missed would turn the Ctrl Enter that confirms it into a signature.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event)
    addEventListener('keydown', listener)
    return () => removeEventListener('keydown', listener)
  }, [])
}

export function isCtrlEnter(event: Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey'>) {
  return event.key === 'Enter' && (event.ctrlKey || event.metaKey)
}
