import type { LucideIcon } from 'lucide-react'
import { Tabs as Radix } from 'radix-ui'
import type { ReactNode } from 'react'

/** `children` is the chosen tab's content. */
export function Tabs<Name extends string>(props: {
  label: string
  tabs: readonly { name: Name; icon?: LucideIcon }[]
  chosen: Name
  onChoose: (name: Name) => void
  inset: string
  children: ReactNode
}) {
  return (
    <Radix.Root
      value={props.chosen}
      onValueChange={(name) => props.onChoose(name as Name)}
      className="flex min-h-0 grow flex-col"
    >
      <Radix.List aria-label={props.label} className={`flex gap-5 border-b ${props.inset}`}>
        {props.tabs.map(({ name, icon: Icon }) => (
          <Radix.Trigger
            key={name}
            value={name}
            className="-mb-px flex items-center gap-1.5 border-b-2 border-transparent py-2.5 text-small text-ink-2 hover:text-ink aria-selected:border-ink aria-selected:font-medium aria-selected:text-ink"
          >
            {Icon && <Icon className="size-3.5" />}
            {name}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content value={props.chosen} className="flex min-h-0 grow flex-col -outline-offset-2">
        {props.children}
      </Radix.Content>
    </Radix.Root>
  )
}
