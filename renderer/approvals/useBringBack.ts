import { useMutation } from '@tanstack/react-query'
import { api } from '../office/api.ts'
import { go } from '../shell/route.ts'

/** Puts it back in the queue, and opens its card. */
export function useBringBack() {
  const { mutate } = useMutation(api.approvals.bringBack.mutationOptions({ onSuccess: (id) => go('approvals', id) }))
  return (id: string) => mutate({ id })
}
