import { dropTargetForExternal } from '@atlaskit/pragmatic-drag-and-drop/adapter/drop-target-for-external'
import { containsFiles } from '@atlaskit/pragmatic-drag-and-drop/utils/contains-files'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'

/** Takes the files and folders that are dropped on it, and not on a card inside it. */
export function FileDrop(props: { hint: string; onDrop: (items: DataTransferItem[]) => void; children: ReactNode }) {
  const { hint, children } = props
  const take = useEffectEvent(props.onDrop)
  const ref = useRef<HTMLDivElement>(null)
  const [over, setOver] = useState(false)
  useEffect(() => {
    const element = ref.current!
    return dropTargetForExternal({
      element,
      canDrop: containsFiles,
      onDropTargetChange: ({ location }) => setOver(location.current.dropTargets[0]?.element === element),
      onDrop({ source, location }) {
        setOver(false)
        if (location.current.dropTargets[0]?.element === element) take(source.items)
      },
    })
  }, [])
  return (
    <div ref={ref} className="relative flex min-h-0 min-w-0 grow">
      {children}
      {over && (
        <div className="pointer-events-none absolute inset-2 grid items-end justify-center rounded-card border-2 border-dashed border-accent p-4">
          <p className="rounded-full bg-accent px-3 py-1 text-small font-medium text-on-accent">{hint}</p>
        </div>
      )}
    </div>
  )
}
