import { useMutation, useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { api, client } from '../office/api.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Changes } from './Changes.tsx'

/** Says so if files of this project or memory changed with nobody to account for it. */
export function Unexplained({ area }: { area: string }) {
  const found = useQuery(api.changes.unexplained.queryOptions({})).data?.find((one) => one.area === area)
  const accept = useMutation(api.changes.accept.mutationOptions())
  const [open, setOpen] = useState(false)
  // Once for each visit. What it finds comes in like any other change in the office.
  useEffect(() => void client.changes.unexplained.query({ look: true }).catch(() => {}), [area])
  if (!found) return null
  const of = { area, through: found.through }
  return (
    <div className="mb-4 grid grid-cols-1 gap-2">
      <Notice tone="warn">{found.text}</Notice>
      <div className="flex gap-2">
        <Button onClick={() => accept.mutate(of)}>That was me</Button>
        <Button tone="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
          See what changed
        </Button>
      </div>
      {open && <Changes of={of} />}
    </div>
  )
}
