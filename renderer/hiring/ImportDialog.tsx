import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { FileX } from 'lucide-react'
import { useState } from 'react'
import type { ImportResult } from '../../main/office/roles/import.ts'
import type { Source } from '../../main/office/roles/sources.ts'
import { api, client, inForm } from '../office/api.ts'
import { go } from '../shell/route.ts'
import { Tag } from '../ui/Badge.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { CheckField, ChoiceField } from '../ui/Form.tsx'
import { Notice } from '../ui/Notice.tsx'
import { roleIcon } from '../ui/roleIcon.ts'
import { tell } from '../ui/Toasts.tsx'
import { count } from '../ui/words.ts'
import { useImporting } from './sources.ts'

const close = () => useImporting.setState(null, true)

export function ImportDialog() {
  const importing = useImporting()
  return importing && <ImportForm key={importing.key} id={importing.key} sources={importing.sources} />
}

function summaryOf({ imported, skills }: ImportResult) {
  return [imported.length > 0 && count(imported.length, 'role'), skills.length > 0 && count(skills.length, 'skill')]
    .filter(Boolean)
    .join(' and ')
}

/** Shows all that the files would do, before any of it is done. */
function ImportForm({ id, sources }: { id: string; sources: Source[] }) {
  const [trust, setTrust] = useState(false)
  const [namesakes, setNamesakes] = useState('')
  const options = { trust, replace: namesakes === 'replace', keepBoth: namesakes === 'both' }
  const preview = useQuery({
    queryKey: [['import'], id, options],
    queryFn: () => client.roles.import.mutate({ sources, ...options, preview: true }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  const hire = useMutation(
    api.roles.import.mutationOptions({
      ...inForm,
      onSuccess(result) {
        close()
        tell(`${summaryOf(result) || 'Nothing'} imported.`)
        go(result.imported.length > 0 ? 'team' : 'memory')
      },
    }),
  )
  const { imported = [], skipped = [], skills = [] } = preview.data ?? {}
  const summary = preview.data && summaryOf(preview.data)
  const left = skipped.filter(({ used }) => !used)
  const titles = new Map(imported.map((role) => [role.id, role.title]))
  const asksMore = imported.filter(({ grants }) => grants.length > 0)
  return (
    <FormDialog
      wide
      title="Import"
      about="Nothing is hired until you say so."
      action={summary ? `Import ${summary}` : 'Nothing to import'}
      request={{ isPending: hire.isPending || preview.isFetching || !summary, error: hire.error ?? preview.error }}
      submit={() => hire.mutate({ sources, ...options })}
      onClose={close}
    >
      {asksMore.length > 0 && (
        <Notice tone="warn">
          {count(asksMore.length, 'file asks', 'files ask')} for more than a new role gets. By importing, you grant what
          is listed.
        </Notice>
      )}
      {(namesakes || left.some(({ needs }) => needs === 'choice')) && (
        <ChoiceField label="Where a name is taken" value={namesakes} onValue={setNamesakes}>
          <option value="">Leave the new one out</option>
          <option value="both">Keep both roles</option>
          <option value="replace">Replace what the office has</option>
        </ChoiceField>
      )}
      {(trust || left.some(({ needs }) => needs === 'trust')) && (
        <CheckField
          label="I have read these files, and trust them to run programs on this computer"
          checked={trust}
          onChecked={setTrust}
        />
      )}
      {imported.length > 0 && (
        <ul aria-label="To be hired" className="card min-w-0 divide-y">
          {[...asksMore, ...imported.filter(({ grants }) => grants.length === 0)].map((role) => {
            const trade = { Icon: roleIcon(role.title) }
            return (
              <li key={role.id} className="px-3 py-2 text-small">
                <p className="flex items-center gap-2">
                  <trade.Icon className="text-ink-2" />
                  <span className="truncate font-medium">{role.title}</span>
                  {role.replaced && <Tag>Replaces yours</Tag>}
                  <span className="ml-auto shrink-0 text-ink-3">
                    Reports to {role.reportsTo ? (titles.get(role.reportsTo) ?? role.reportsTo) : 'you'}
                  </span>
                </p>
                {[...role.grants, ...role.remarks].map((line, n) => (
                  <p key={line} className={`pl-6 ${n < role.grants.length ? 'text-warn' : 'text-ink-3'}`}>
                    {line}
                  </p>
                ))}
              </li>
            )
          })}
        </ul>
      )}
      {skills.length > 0 && (
        <p className="text-small text-ink-2">
          <b className="font-medium text-ink">Skills:</b> {skills.join(', ')}
        </p>
      )}
      {left.length > 0 && (
        <section aria-label="Left out" className="min-w-0 text-small">
          <h3 className="font-medium">{count(left.length, 'file')} left out</h3>
          <ul className="mt-2 grid grid-cols-1 gap-2">
            {left.map(({ path, reason, needs }, n) => (
              <li key={n} className="flex gap-2">
                <FileX className="mt-0.5 text-ink-3" />
                <p className="min-w-0">
                  {path}
                  {/* The last sentence names the command's flags, which here are the choices above. */}
                  <span className="block text-ink-3">{needs ? reason.replace(/\. [^.]*--.*$/, '.') : reason}</span>
                </p>
              </li>
            ))}
          </ul>
        </section>
      )}
    </FormDialog>
  )
}
