import { TextField } from '../ui/Form.tsx'

export const blankRule = { text: '', must: '', never: '' }

export function RuleFields({ rule, onRule }: { rule: typeof blankRule; onRule: (rule: typeof blankRule) => void }) {
  const field = (name: keyof typeof rule) => ({
    value: rule[name],
    onValue: (value: string) => onRule({ ...rule, [name]: value }),
  })
  return (
    <>
      <TextField
        required
        maxLength={500}
        label="The rule"
        hint="The role and its reviewer are told it every time."
        {...field('text')}
      />
      <div className="grid grid-cols-2 gap-4">
        <TextField maxLength={200} label="Must contain" hint="Optional. Tested on every proposal." {...field('must')} />
        <TextField
          maxLength={200}
          label="Must never contain"
          hint="Optional. Tested on every proposal."
          {...field('never')}
        />
      </div>
    </>
  )
}
