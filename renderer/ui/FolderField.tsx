import type { ComponentProps } from 'react'
import { Button } from './Button.tsx'
import { TextField } from './Form.tsx'

/** A window can ask the system for a folder. In a browser, its full path is typed. */
export function FolderField(field: ComponentProps<typeof TextField>) {
  const { desktop } = window
  return (
    <div className="grid justify-items-start gap-2 *:first:w-full">
      <TextField placeholder="Its full path" {...field} />
      {desktop && (
        <Button onClick={() => void desktop.chooseFolder().then((path) => path && field.onValue(path))}>
          Choose a folder
        </Button>
      )}
    </div>
  )
}
