import { ChevronDown, ChevronRight, TriangleAlert } from 'lucide-react'
import { useState } from 'react'
import { reveal } from '../../main/office/approvals/hidden.ts'
import type { ApprovalDetail } from '../office/views.ts'
import { Badge } from '../ui/Badge.tsx'
import { Button } from '../ui/Button.tsx'
import { count } from '../ui/words.ts'
import { EditDialog } from './EditDialog.tsx'
import { editableIn, EditFieldsDialog } from './EditFieldsDialog.tsx'
import { ItemReceipt, ItemState, useTakingOut } from './Items.tsx'
import { Preview, type Shown } from './Preview.tsx'

/** Each item is a line that opens to the whole of it. The first starts open, and so do those whose line does not tell enough. */
export function Batch({ approval, batch: { items } }: { approval: ApprovalDetail; batch: Shown<'batch'> }) {
  const [opened, setOpened] = useState<Record<string, boolean>>({})
  const [editing, setEditing] = useState<string>()
  const takeOut = useTakingOut(approval)
  const actions = approval.action.actions as ApprovalDetail['action'][]
  const kept = items.filter((item) => !item.takenOut).length
  const allOpen = items.every(({ id }) => opened[id])
  return (
    <>
      <div className="flex items-center justify-between text-small text-ink-2">
        {count(kept, 'item')} under one signature{kept < items.length && `, ${items.length - kept} taken out`}
        <Button tone="quiet" onClick={() => setOpened(Object.fromEntries(items.map(({ id }) => [id, !allOpen])))}>
          {allOpen ? 'Close all' : 'Read all'}
        </Button>
      </div>
      <ol aria-label="Items" className="card divide-y">
        {items.map(({ id, title, takenOut, preview }, index) => {
          const warnings = approval.warnings.filter(({ item }) => item === id)
          const grave = warnings.find(({ kind }) => kind !== 'new-recipient')
          const warning = grave ?? warnings[0]
          const outcome = approval.items.find((one) => one.id === id)
          const copied = preview.kind === 'email' && preview.to.length + preview.cc.length + preview.bcc.length > 1
          const open = opened[id] ?? (!takenOut && !outcome && (index === 0 || copied || Boolean(grave)))
          const action = actions[index] as ApprovalDetail['action']
          const edit = {
            approval: { ...approval, action },
            onClose: () => setEditing(undefined),
            within: (changes: object) => ({ actions: actions.with(index, { ...action, ...changes }) }),
          }
          const Chevron = open ? ChevronDown : ChevronRight
          return (
            <li key={id}>
              <div className="flex min-h-10 items-center gap-1 py-1 pr-2 pl-3">
                <button
                  type="button"
                  aria-expanded={open}
                  className={`flex min-w-0 grow items-center gap-2 rounded-xs text-left text-small ${takenOut ? 'text-ink-3 line-through' : ''}`}
                  onClick={() => setOpened({ ...opened, [id]: !open })}
                >
                  <Chevron className="shrink-0 text-ink-3" />
                  <span className="min-w-0">{reveal(title)}</span>
                </button>
                {warning && !outcome && (
                  <Badge bare status={{ tone: 'warn', icon: TriangleAlert, word: warning.label }} />
                )}
                <ItemState outcome={outcome} takenOut={takenOut} />
                {takeOut && !takenOut && (preview.kind === 'email' || editableIn({ action })) && (
                  <Button tone="quiet" aria-label={`Edit: ${title}`} onClick={() => setEditing(id)}>
                    Edit
                  </Button>
                )}
                {takeOut?.(id, title)}
              </div>
              {(open || outcome?.state !== 'sent') && <ItemReceipt approval={approval} outcome={outcome} />}
              {open && (
                <div className="bg-paper p-3">
                  <Preview preview={preview} warnings={warnings} />
                </div>
              )}
              {editing === id &&
                (preview.kind === 'email' ? <EditDialog email={preview} {...edit} /> : <EditFieldsDialog {...edit} />)}
            </li>
          )
        })}
      </ol>
    </>
  )
}
