const onMac = navigator.userAgent.includes('Macintosh')

export function Kbd({ children }: { children: string }) {
  return (
    <kbd className="inline-block min-w-4.5 rounded-badge border border-current/30 px-1 text-center font-sans text-caption font-medium whitespace-nowrap">
      {onMac ? children.replace('Ctrl', '⌘') : children}
    </kbd>
  )
}
