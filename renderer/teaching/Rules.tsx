import { useMutation, useQuery } from '@tanstack/react-query'
import { Plus, Repeat, X } from 'lucide-react'
import { useState } from 'react'
import { api, inForm } from '../office/api.ts'
import { Badge } from '../ui/Badge.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { Entry } from '../ui/Headings.tsx'
import { count } from '../ui/words.ts'
import { blankRule, RuleFields } from './RuleFields.tsx'

/** What the owner has taught a role, and how often it has made each mistake since. */
export function Rules({ role }: { role: string }) {
  const rules = useQuery(api.rules.list.queryOptions({ role })).data ?? []
  const [rule, setRule] = useState<typeof blankRule>()
  const close = () => setRule(undefined)
  const add = useMutation(api.rules.add.mutationOptions({ ...inForm, onSuccess: close }))
  const remove = useMutation(api.rules.remove.mutationOptions())
  return (
    <Entry name="Your rules">
      <ul aria-label="Your rules" className="grid grid-cols-1 gap-2 pt-0.5 pb-1 empty:hidden">
        {rules.map(({ id, text, must, never, repeats }) => (
          <li key={id} className="flex items-start gap-2">
            <p className="min-w-0 grow">
              {text}
              <span className="block text-small text-ink-3">
                {[must && `Must contain “${must}”`, never && `Must never contain “${never}”`]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
            </p>
            {repeats > 0 && <Badge status={{ tone: 'warn', icon: Repeat, word: `Broken ${count(repeats, 'time')}` }} />}
            <IconButton icon={X} label={`Remove the rule: ${text}`} onClick={() => remove.mutate({ id })} />
          </li>
        ))}
      </ul>
      <Button tone="quiet" icon={Plus} className="-ml-3" onClick={() => setRule(blankRule)}>
        Add a rule
      </Button>
      {rule && (
        <FormDialog
          title="A new rule"
          action="Add the rule"
          request={add}
          submit={() => add.mutate({ role, ...rule })}
          onClose={close}
        >
          <RuleFields rule={rule} onRule={setRule} />
        </FormDialog>
      )}
    </Entry>
  )
}
