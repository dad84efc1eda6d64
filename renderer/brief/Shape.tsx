import { Network, User, UserPlus, Users } from 'lucide-react'
import type { Brief } from '../office/views.ts'
import { CheckField } from '../ui/Form.tsx'

const shapes = [
  {
    shape: 'roles',
    icon: Network,
    name: 'Through your roles',
    pays: 'When it needs a colleague’s skill or a second look.',
  },
  { shape: 'alone', icon: User, name: 'Alone', pays: 'For one clear task. The cheapest.' },
  { shape: 'helpers', icon: UserPlus, name: 'With helpers', pays: 'For much reading that splits into parts.' },
  { shape: 'team', icon: Users, name: 'As a team', pays: 'For parts that depend on each other.' },
] as const

export const DEFAULT_SHAPE = 'roles'

export function Shape({ brief, onChange }: { brief: Brief; onChange: (changes: Partial<Brief>) => void }) {
  const chosen = brief.shape ?? DEFAULT_SHAPE
  return (
    <fieldset className="grid gap-1.5">
      <legend className="sr-only">The shape of the work</legend>
      {shapes.map(({ shape, icon: Icon, name, pays }) => (
        <label
          key={shape}
          className="card grid cursor-pointer grid-cols-[auto_1fr_auto] items-center gap-x-2.5 px-3 py-2 has-checked:border-accent has-checked:bg-accent-soft"
        >
          <input type="radio" name="shape" checked={shape === chosen} onChange={() => onChange({ shape })} />
          <span className="text-small font-medium">{name}</span>
          <Icon className="text-ink-3" />
          <span className="col-span-2 col-start-2 text-caption text-ink-2">{pays}</span>
        </label>
      ))}
      <p className="mb-1 text-caption text-ink-3">Several agents cost several times the tokens.</p>
      {chosen !== 'alone' && (
        <CheckField
          label="Let handovers run side by side"
          checked={brief.parallel ?? false}
          onChecked={(parallel) => onChange({ parallel })}
        />
      )}
    </fieldset>
  )
}
