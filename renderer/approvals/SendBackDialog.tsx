import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { client, inForm } from '../office/api.ts'
import type { ApprovalDetail } from '../office/views.ts'
import { useLesson } from '../teaching/useLesson.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { LongField } from '../ui/Form.tsx'

export function SendBackDialog({ approval, onClose }: { approval: ApprovalDetail; onClose: () => void }) {
  const { id, roleTitle } = approval
  const [note, setNote] = useState('')
  const { lesson, teach } = useLesson(approval, note)
  const sendBack = useMutation({
    ...inForm,
    // The rule comes first, so that the run which the note starts has it.
    mutationFn: () => teach().then(() => client.approvals.return.mutate({ id, note })),
    onSuccess: onClose,
  })
  return (
    <FormDialog
      title={`Send back to ${roleTitle}`}
      about={`Nothing goes out. ${roleTitle} reads your note, and may propose it again.`}
      action={`Send back to ${roleTitle}`}
      request={sendBack}
      submit={() => sendBack.mutate()}
      onClose={onClose}
    >
      <LongField required label="What should change?" value={note} onValue={setNote} />
      {lesson}
    </FormDialog>
  )
}
