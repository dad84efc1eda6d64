import { useMutation, useQuery } from '@tanstack/react-query'
import { api } from '../office/api.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

export function Breakers({ className }: { className: string }) {
  const tripped = useQuery(api.breakers.list.queryOptions()).data ?? []
  return tripped.map(({ id, text }) => (
    <div key={id} className={`flex items-center gap-2 ${className}`}>
      <Notice tone="warn" className="grow">
        {text}
      </Notice>
      <ResetBreaker id={id} />
    </div>
  ))
}

export function ResetBreaker({ id }: { id: string }) {
  const reset = useMutation(api.breakers.reset.mutationOptions())
  return (
    <Button disabled={reset.isPending} onClick={() => reset.mutate({ id })}>
      Reset, and go on
    </Button>
  )
}
