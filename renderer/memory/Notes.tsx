import { useMutation, useQuery } from '@tanstack/react-query'
import { Pencil, X } from 'lucide-react'
import { useState } from 'react'
import type { MemoryNote } from '../../main/office/memory/memory.ts'
import { Unexplained } from '../changes/Unexplained.tsx'
import { api, inForm } from '../office/api.ts'
import { IconButton } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { LongField } from '../ui/Form.tsx'
import { day } from '../ui/time.ts'
import { count } from '../ui/words.ts'

const unfit = {
  start: 'Too long: only its start is given with each job',
  none: 'Does not fit: it is read only when searched for',
}

/** A role's memory or, with no role, that of the whole office. */
export function Notes({ role, empty, first = Infinity }: { role?: string; empty: string; first?: number }) {
  // The owner may have edited the files by hand, which the office does not announce.
  const notes = useQuery(api.memory.list.queryOptions({ role }, { staleTime: 0 })).data?.notes
  const [most, setMost] = useState(first)
  const [asking, setAsking] = useState<{ seen?: MemoryNote; forget?: boolean }>()
  if (!notes) return null
  return (
    <>
      <Unexplained area={role ? `roles/${role}/memory` : 'memory'} />
      {notes.length === 0 && <p className="pt-0.5 text-ink-3">{empty}</p>}
      <ul aria-label="Notes">
        {notes.slice(0, most).map((note) => (
          <li key={note.name} className="flex items-start gap-1 py-1">
            <div className="min-w-0 grow pr-3">
              <p className="line-clamp-4 whitespace-pre-line">{note.text}</p>
              {note.given !== 'whole' && <p className="text-caption text-ink-3">{unfit[note.given]}</p>}
            </div>
            <span className="mt-1 mr-1 shrink-0 text-caption text-ink-3">{day(note.at)}</span>
            <IconButton
              icon={Pencil}
              label="Correct this note"
              className="*:size-3.5"
              onClick={() => setAsking({ seen: note })}
            />
            <IconButton
              icon={X}
              label="Forget this note"
              className="*:size-3.5"
              onClick={() => setAsking({ seen: note, forget: true })}
            />
          </li>
        ))}
      </ul>
      <div className="mt-1.5 flex gap-4 text-small">
        {notes.length > most && (
          <button type="button" className="link" onClick={() => setMost(Infinity)}>
            See all {count(notes.length, 'note')}
          </button>
        )}
        <button type="button" className="link" onClick={() => setAsking({})}>
          Add a note
        </button>
      </div>
      {asking && <NoteForm role={role} {...asking} onClose={() => setAsking(undefined)} />}
    </>
  )
}

function NoteForm(props: { role: string | undefined; seen?: MemoryNote; forget?: boolean; onClose: () => void }) {
  const { role, seen, forget, onClose } = props
  const [text, setText] = useState(seen?.text ?? '')
  const save = useMutation(api.memory.save.mutationOptions({ ...inForm, onSuccess: onClose }))
  return (
    <FormDialog
      danger={forget}
      title={forget ? 'Forget this note?' : seen ? 'Correct this note' : 'Add a note'}
      about={forget ? <span className="line-clamp-4">{text}</span> : 'It is given with every job from now on.'}
      action={forget ? 'Forget it' : 'Save the note'}
      request={save}
      submit={() => save.mutate({ role, seen, text: forget ? '' : text })}
      onClose={onClose}
    >
      {!forget && (
        <LongField
          required
          label="Note"
          placeholder="Our prices are shown without VAT."
          value={text}
          onValue={setText}
        />
      )}
    </FormDialog>
  )
}
