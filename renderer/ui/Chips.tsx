import { FileText, Globe, Plus, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { IconButton } from './Button.tsx'
import { isWebAddress, OutsideLink } from './OutsideLink.tsx'

type Opener = (path: string, name: string) => ReactNode

function Chip({ text, open, children }: { text: string; open?: Opener; children?: ReactNode }) {
  const web = isWebAddress(text)
  const name = web
    ? text.replace(/^https?:\/\//i, '')
    : text.replace(/^(?:\/|[A-Z]:\\|projects\/|roles\/).*[/\\](?=.)/, '')
  return (
    <li
      title={text}
      className="flex h-7 max-w-full items-center gap-1.5 rounded-control border bg-paper px-2 text-small"
    >
      {web ? <Globe className="size-3.5 text-ink-2" /> : <FileText className="size-3.5 text-ink-2" />}
      <span className="truncate">
        {open && !web ? (
          open(text, name)
        ) : (
          <OutsideLink href={text} className="hover:underline">
            {name}
          </OutsideLink>
        )}
      </span>
      {children}
    </li>
  )
}

/** `open` gives what stands in place of a file's name. */
export function Chips({ items, open }: { items: readonly string[]; open?: Opener }) {
  return (
    <ul className="flex flex-wrap gap-2">
      {[...new Set(items)].map((text) => (
        <Chip key={text} text={text} open={open} />
      ))}
    </ul>
  )
}

/** Enter adds what was typed, and so does leaving the field, so that nothing typed is dropped. */
export function ChipsInput(props: {
  label: string
  example: string
  items: string[]
  onItems: (all: string[]) => void
}) {
  const { items, onItems } = props
  const [typed, setTyped] = useState('')
  function add() {
    if (typed.trim()) onItems([...new Set([...items, typed.trim()])])
    setTyped('')
  }
  return (
    <ul className="flex flex-wrap items-center gap-2">
      {items.map((text) => (
        <Chip key={text} text={text}>
          <IconButton
            icon={X}
            label={`Remove ${text}`}
            className="-mr-1.5 *:size-3.5"
            onClick={() => onItems(items.filter((item) => item !== text))}
          />
        </Chip>
      ))}
      <li className="relative flex min-w-40 grow items-center">
        <Plus className="pointer-events-none absolute left-1 size-3.5 text-ink-3" />
        <input
          aria-label={props.label}
          placeholder={items.length > 0 ? 'Add another' : props.example}
          className="h-7 w-full rounded-badge pl-6 text-small hover:bg-sunken focus-visible:outline-offset-0"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={add}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || !typed.trim()) return
            event.preventDefault()
            event.stopPropagation()
            add()
          }}
        />
      </li>
    </ul>
  )
}
