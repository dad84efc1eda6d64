import { useQuery } from '@tanstack/react-query'
import { useRef, useState } from 'react'
import { api, client } from '../office/api.ts'
import { onPhone } from '../office/token.ts'
import type { Approval } from '../office/views.ts'
import { CheckField, ChoiceField } from '../ui/Form.tsx'
import { blankRule, RuleFields } from './RuleFields.tsx'

/** What a correction may teach: the fields for its dialog, and the function that keeps what they hold. */
export function useLesson({ id, role }: Pick<Approval, 'id' | 'role'>, note = '') {
  // A far role's rules are kept in its own office, and a phone can only decide.
  const near = !id.includes('@') && !onPhone
  const rules = useQuery(api.rules.list.queryOptions({ role }, { enabled: near })).data ?? []
  const [rule, setRule] = useState<typeof blankRule>()
  const [broken, setBroken] = useState('')
  const taught = useRef(rule)
  async function teach() {
    if (broken && !rule) await client.rules.broken.mutate({ id: broken, approval: id })
    // If the correction is refused and made again, that is no repeat of the mistake.
    if (rule && rule !== taught.current) await client.rules.add.mutate({ role, ...rule })
    taught.current = rule
  }
  const lesson = near && (
    <>
      <CheckField
        label="Make this a rule"
        checked={Boolean(rule)}
        onChecked={(on) => setRule(on ? { ...blankRule, text: note.trim() } : undefined)}
      />
      {rule && <RuleFields rule={rule} onRule={setRule} />}
      {!rule && rules.length > 0 && (
        <ChoiceField label="Did it break a rule that you gave?" value={broken} onValue={setBroken}>
          <option value="">No</option>
          {rules.map((one) => (
            <option key={one.id} value={one.id}>
              {one.text}
            </option>
          ))}
        </ChoiceField>
      )}
    </>
  )
  return { lesson, teach }
}
