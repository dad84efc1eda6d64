import { useEffect } from 'react'
import { client } from '../office/api.ts'

/**
 * Has the office look over the house when the owner comes to Today, and notes the look when they leave. A window that
 * stands open in the background has not been looked at.
 */
export function useLook() {
  useEffect(() => {
    let looking = false
    // If the office cannot be reached, the shell says so.
    const come = () => {
      looking = true
      client.overview.inspect.mutate().catch(() => {})
    }
    const leave = () => {
      if (looking) client.overview.looked.mutate().catch(() => {})
      looking = false
    }
    const listening = new AbortController()
    addEventListener('focus', come, listening)
    addEventListener('blur', leave, listening)
    if (document.hasFocus()) come()
    return () => {
      listening.abort()
      leave()
    }
  }, [])
}
