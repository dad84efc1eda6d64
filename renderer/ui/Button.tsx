import type { ComponentProps, ComponentType } from 'react'
import { Kbd } from './Kbd.tsx'

const tones = {
  filled: 'border-transparent bg-accent text-on-accent not-disabled:hover:bg-accent-hover',
  tinted: 'border-accent/35 bg-accent-soft text-accent not-disabled:hover:border-accent',
  plain: 'border-edge bg-card text-ink shadow-card not-disabled:hover:bg-sunken',
  danger: 'border-edge bg-card text-bad shadow-card not-disabled:hover:bg-bad-soft',
  quiet: 'border-transparent text-ink-2 not-disabled:hover:bg-ink/6',
}

type Look = { tone?: keyof typeof tones; large?: boolean; icon?: ComponentType<{ className?: string }> }

function classes({ tone = 'plain', large }: Look, extra = '') {
  const size = large ? 'min-h-10 gap-2 px-3.5 text-body' : 'min-h-8 gap-1.5 px-3 text-small'
  return `inline-flex max-w-full shrink-0 items-center justify-center rounded-control border py-1 font-medium transition-colors disabled:opacity-55 ${size} ${tones[tone]} ${extra}`
}

/** `keys` only shows the shortcut; `useKey` binds it. */
export function Button(props: Look & { keys?: string } & ComponentProps<'button'>) {
  const { tone, large, icon: Icon, keys, className, children, ...rest } = props
  return (
    <button type="button" className={classes({ tone, large }, className)} {...rest}>
      {Icon && <Icon className={large ? 'size-4' : 'size-3.5'} />}
      {children}
      {keys && (
        <span aria-hidden className="ml-0.5 flex max-xl:hidden">
          <Kbd>{keys}</Kbd>
        </span>
      )}
    </button>
  )
}

export function LinkButton({ tone, large, icon: Icon, className, children, ...rest }: Look & ComponentProps<'a'>) {
  return (
    <a className={classes({ tone, large }, className)} {...rest}>
      {Icon && <Icon className={large ? 'size-4' : 'size-3.5'} />}
      {children}
    </a>
  )
}

export function IconButton(props: { icon: ComponentType; label: string } & ComponentProps<'button'>) {
  const { icon: Icon, label, className = '', ...rest } = props
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={`inline-grid size-6 shrink-0 place-items-center rounded-badge text-ink-3 transition-colors hover:bg-ink/6 hover:text-ink ${className}`}
      {...rest}
    >
      <Icon />
    </button>
  )
}
