import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { useBringBack } from '../approvals/useBringBack.ts'
import { api, inForm } from '../office/api.ts'
import { Button } from '../ui/Button.tsx'
import { CheckList } from '../ui/CheckList.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import { moment } from '../ui/time.ts'
import { count } from '../ui/words.ts'

export function GoAway() {
  const view = useQuery(api.away.get.queryOptions()).data
  const [held, setHeld] = useState<string[]>()
  const close = () => setHeld(undefined)
  const go = useMutation(api.away.go.mutationOptions({ ...inForm, onSuccess: close }))
  if (!view) return null
  const triggers = view.triggers.map(({ id, title }) => ({ id, name: title }))
  return (
    <>
      <button
        type="button"
        className="link"
        onClick={() => setHeld(view.away?.triggers.filter((id) => triggers.some((one) => one.id === id)) ?? [])}
      >
        Away mode
      </button>
      {held && (
        <FormDialog
          title="Going away"
          about="Work goes on, and nothing leaves unsigned. Drafts stop expiring, except those that are of no use after a date. When you are back, one report covers it all."
          action="I am away"
          request={go}
          submit={() => go.mutate({ triggers: held })}
          onClose={close}
        >
          {triggers.length > 0 && (
            <CheckList
              legend="Hold these triggers until you are back"
              choices={triggers}
              chosen={held}
              onChosen={setHeld}
            />
          )}
        </FormDialog>
      )}
    </>
  )
}

export function AwayNotice() {
  const { away, back } = useQuery(api.away.get.queryOptions()).data ?? {}
  const comeBack = useMutation(api.away.back.mutationOptions())
  const bringBack = useBringBack()
  if (away) {
    return (
      <Notice tone="accent" className="mt-5 items-center *:last:grow">
        <div className="flex items-center justify-between gap-3">
          You have been away since {moment(away.since)}. Drafts wait for you
          {away.triggers.length > 0 && `, and ${count(away.triggers.length, 'trigger is', 'triggers are')} held`}.
          <Button onClick={() => comeBack.mutate()}>I am back</Button>
        </div>
      </Notice>
    )
  }
  return (
    back && (
      <Notice tone="neutral" className="mt-5 *:last:grow">
        Welcome back. This report covers everything since {moment(back.since)}.
        {back.expired.map(({ id, title }) => (
          <div key={id} className="mt-1.5 flex items-center justify-between gap-3">
            Expired meanwhile: {title}
            <Button onClick={() => bringBack(id)}>Bring it back</Button>
          </div>
        ))}
      </Notice>
    )
  )
}
