import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, inForm } from '../office/api.ts'
import { go } from '../shell/route.ts'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { FolderField } from '../ui/FolderField.tsx'
import { moment } from '../ui/time.ts'
import { tell } from '../ui/Toasts.tsx'

export function Backups() {
  const last = useQuery(api.backups.last.queryOptions()).data
  const [asking, setAsking] = useState<'backup' | 'restore'>()
  const close = () => setAsking(undefined)
  return (
    <div className="grid gap-2 py-1">
      <p className="text-small text-ink-3">
        The office copies its records each day, on this disk. A full backup holds your files too.{' '}
        {last ? `The last was made ${moment(last.at)}, in ${last.path}.` : 'None has been made here yet.'}
      </p>
      <div className="flex gap-2">
        <Button onClick={() => setAsking('backup')}>Make a backup</Button>
        <Button tone="quiet" onClick={() => setAsking('restore')}>
          Restore a backup
        </Button>
      </div>
      {asking === 'backup' && <BackupDialog start={last?.folder} onClose={close} />}
      {asking === 'restore' && <RestoreDialog start={last?.path} onClose={close} />}
    </div>
  )
}

type Props = { start: string | undefined; onClose: () => void }

function BackupDialog({ start = '', onClose }: Props) {
  const [folder, setFolder] = useState(start)
  const make = useMutation(api.backups.make.mutationOptions({ ...inForm, onSuccess: onClose }))
  return (
    <FormDialog
      title="Make a backup"
      about="The whole office is copied while it works. Passwords and keys in the copy open only on this computer."
      action={make.isPending ? 'Copying…' : 'Back up'}
      request={make}
      submit={() => make.mutate({ folder })}
      onClose={onClose}
    >
      <FolderField
        required
        label="Put it in this folder"
        hint="Another disk is safest."
        value={folder}
        onValue={setFolder}
      />
    </FormDialog>
  )
}

function RestoreDialog({ start = '', onClose }: Props) {
  const [folder, setFolder] = useState(start)
  const restore = useMutation(
    api.backups.restore.mutationOptions({
      ...inForm,
      onSuccess(before) {
        go('today')
        tell(`Restored. The office as it was is kept in ${before}.`)
      },
    }),
  )
  return (
    <FormDialog
      danger
      title="Restore a backup"
      about="Work stops, and the office as it is now is kept beside the restored one. That starts paused, and asks you about everything that was waiting to be sent, since it may have gone out."
      action={restore.isPending ? 'Restoring…' : 'Restore'}
      request={restore}
      submit={() => restore.mutate({ folder })}
      onClose={onClose}
    >
      <FolderField required label="The backup’s folder" value={folder} onValue={setFolder} />
    </FormDialog>
  )
}
