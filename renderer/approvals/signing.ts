import { MutationObserver } from '@tanstack/react-query'
import { create } from 'zustand'
import { api, queryClient } from '../office/api.ts'
import type { Approval } from '../office/views.ts'

export const UNDO_MS = 5000

/**
 * The approvals that are signed and not yet with the office. The delay lives here, outside any screen, so that moving
 * on to the next does not cancel it. If the page closes first, nothing is sent and the approval is still waiting.
 */
export const useSigned = create<Record<string, { title: string; timer?: ReturnType<typeof setTimeout> } | undefined>>(
  () => ({}),
)

export function sign({ id, hash, title }: Approval) {
  if (useSigned.getState()[id]) return
  async function send() {
    useSigned.setState({ [id]: { title } })
    // A refusal is told in a toast, like that of any request.
    await new MutationObserver(queryClient, api.approvals.sign.mutationOptions()).mutate({ id, hash }).catch(() => {})
    void queryClient.invalidateQueries(api.approvals.pathFilter()).finally(() => undo(id))
  }
  useSigned.setState({ [id]: { title, timer: setTimeout(() => void send(), UNDO_MS) } })
}

export function undo(id: string) {
  clearTimeout(useSigned.getState()[id]?.timer)
  useSigned.setState({ [id]: undefined })
}
