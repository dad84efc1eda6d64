import { useMutation } from '@tanstack/react-query'
import { Download, Paperclip } from 'lucide-react'
import { linksTo } from '../brief/writing.ts'
import { client } from '../office/api.ts'
import type { Job } from '../office/views.ts'
import { IconButton } from '../ui/Button.tsx'
import { chooseFiles, saveBase64 } from '../ui/files.ts'
import { tell } from '../ui/Toasts.tsx'

/** Gives an open job more files, or saves those of one that has ended. */
export function JobFiles({ job }: { job: Job }) {
  const upload = useMutation({
    mutationFn: async (files: File[]) => client.parcels.upload.mutate({ job: job.id, paths: await linksTo(files) }),
    onSuccess: () => tell(`${job.roleTitle} hears of them at its next step.`),
  })
  const download = useMutation({
    mutationFn: async () =>
      saveBase64('results.zip', (await client.parcels.download.mutate({ job: job.id })).base64 ?? ''),
  })
  if (job.kind !== 'work') return null
  return job.endedAt ? (
    <IconButton
      icon={Download}
      label="Save its files"
      className="ml-auto"
      disabled={download.isPending}
      onClick={() => download.mutate()}
    />
  ) : (
    <IconButton
      icon={Paperclip}
      label="Give it files"
      disabled={upload.isPending}
      onClick={() => chooseFiles('', upload.mutate)}
    />
  )
}
