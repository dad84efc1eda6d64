import { useMutation, useQuery } from '@tanstack/react-query'
import { Globe } from 'lucide-react'
import { api } from '../office/api.ts'
import type { ApprovalDetail } from '../office/views.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

/** On a request to read a web page: spares the owner the same question about that site. */
export function AllowSite({ approval: { id, roleTitle } }: { approval: ApprovalDetail }) {
  const offer = useQuery(api.sites.onOffer.queryOptions({ id })).data
  const allow = useMutation(api.sites.allow.mutationOptions())
  if (!offer) return null
  if (offer.allowed) {
    return (
      <Notice tone="good">
        {roleTitle} may now read {offer.site} without asking. This request still needs your signature.
      </Notice>
    )
  }
  return (
    <Button icon={Globe} className="justify-self-start" disabled={allow.isPending} onClick={() => allow.mutate({ id })}>
      Always allow {offer.site} for {roleTitle}
    </Button>
  )
}
