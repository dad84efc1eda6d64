import type { ReactNode } from 'react'
import { FileDrop } from '../ui/FileDrop.tsx'
import { importDropped } from './sources.ts'

export function ImportDrop({ children }: { children: ReactNode }) {
  return (
    <FileDrop hint="Drop to import roles" onDrop={importDropped}>
      {children}
    </FileDrop>
  )
}
