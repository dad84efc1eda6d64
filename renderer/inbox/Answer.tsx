import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { api, inForm } from '../office/api.ts'
import type { Question } from '../office/views.ts'
import { Button } from '../ui/Button.tsx'
import { NoteDialog } from '../ui/NoteDialog.tsx'
import { tell } from '../ui/Toasts.tsx'

/** A button for each answer that the role offered, and one for the owner's own words. */
export function Answer({ question, large }: { question: Question; large?: boolean }) {
  const { id, options, roleTitle } = question
  const [replying, setReplying] = useState(false)
  const onSuccess = () => tell(`${roleTitle} has your answer.`)
  const choose = useMutation(api.questions.answer.mutationOptions({ onSuccess }))
  const reply = useMutation(api.questions.answer.mutationOptions({ onSuccess, ...inForm }))
  return (
    <>
      {[...new Set(options)].map((answer) => (
        <Button key={answer} large={large} disabled={choose.isPending} onClick={() => choose.mutate({ id, answer })}>
          {answer}
        </Button>
      ))}
      <Button large={large} tone={options.length > 0 ? 'quiet' : 'tinted'} onClick={() => setReplying(true)}>
        Reply
      </Button>
      {replying && (
        <NoteDialog
          title={`Reply to ${roleTitle}`}
          about={question.question}
          label="Your answer"
          action="Send the answer"
          request={reply}
          submit={(answer) => reply.mutate({ id, answer })}
          onClose={() => setReplying(false)}
        />
      )}
    </>
  )
}
