import { useMutation, useQuery } from '@tanstack/react-query'
import { api } from '../office/api.ts'
import { Notice } from '../ui/Notice.tsx'

export function Breakers({ className }: { className: string }) {
  const tripped = useQuery(api.breakers.list.queryOptions()).data ?? []
  const reset = useMutation(api.breakers.reset.mutationOptions())
  return tripped.map(({ id, text }) => (
    <Notice key={id} tone="warn" className={className}>
      {text}{' '}
      <button type="button" className="link" onClick={() => reset.mutate({ id })}>
        Reset, and go on
      </button>
    </Notice>
  ))
}
