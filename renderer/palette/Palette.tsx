import { Search } from 'lucide-react'
import { Suspense, useEffect, useState } from 'react'
import { Kbd } from '../ui/Kbd.tsx'
import { PaletteDialog } from './PaletteDialog.tsx'

/** The sidebar's "Find or do", which Ctrl K opens from anywhere but another dialog. */
export function Palette() {
  const [open, setOpen] = useState(false)
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key.toLowerCase() !== 'k' || !(event.ctrlKey || event.metaKey)) return
      event.preventDefault()
      setOpen(!document.querySelector('[role=dialog]'))
    }
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [])
  return (
    <>
      <button
        type="button"
        aria-keyshortcuts="Control+K"
        onClick={() => setOpen(true)}
        className="mb-3 flex h-8.5 shrink-0 items-center gap-2 rounded-control border border-edge px-2.5 text-small text-ink-3 transition-colors hover:bg-ink/5"
      >
        <Search />
        <span className="grow text-left max-wide:sr-only">Find or do</span>
        <span aria-hidden className="-mr-1 flex max-wide:hidden">
          <Kbd>Ctrl K</Kbd>
        </span>
      </button>
      <Suspense>{open && <PaletteDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  )
}
