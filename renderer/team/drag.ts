import { dropTargetForExternal } from '@atlaskit/pragmatic-drag-and-drop/adapter/drop-target-for-external'
import { draggable, dropTargetForElements } from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter'
import { combine } from '@atlaskit/pragmatic-drag-and-drop/utils/combine'
import { containsFiles } from '@atlaskit/pragmatic-drag-and-drop/utils/contains-files'
import { getFiles } from '@atlaskit/pragmatic-drag-and-drop/utils/get-files'
import { useEffect, useEffectEvent, useRef, useState } from 'react'

export function useDraftDrag<Card extends HTMLElement>(draft: string) {
  const ref = useRef<Card>(null)
  const [lifted, setLifted] = useState(false)
  useEffect(
    () =>
      draggable({
        element: ref.current!,
        getInitialData: () => ({ draft }),
        onDragStart: () => setLifted(true),
        onDrop: () => setLifted(false),
      }),
    [draft],
  )
  return { ref, lifted }
}

export type Dropped = { draft: string } | { files: File[] }

/** Takes a draft from the tray, or files from the desktop. */
export function useBriefDrop<Card extends HTMLElement>(onDropped: (dropped: Dropped) => void) {
  const ref = useRef<Card>(null)
  const [over, setOver] = useState(false)
  const drop = useEffectEvent((dropped: Dropped) => {
    setOver(false)
    onDropped(dropped)
  })
  useEffect(() => {
    const target = { element: ref.current!, onDragEnter: () => setOver(true), onDragLeave: () => setOver(false) }
    return combine(
      dropTargetForElements({ ...target, onDrop: ({ source }) => drop({ draft: String(source.data.draft) }) }),
      dropTargetForExternal({ ...target, canDrop: containsFiles, onDrop: (event) => drop({ files: getFiles(event) }) }),
    )
  }, [])
  return { ref, over }
}
