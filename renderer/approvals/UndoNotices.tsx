import { Undo2 } from 'lucide-react'
import { Button } from '../ui/Button.tsx'
import { undo, useSigned } from './signing.ts'

/** Keeps Undo in reach after the owner has moved on from what they signed. */
export function UndoNotices({ except }: { except: string | undefined }) {
  return Object.entries(useSigned()).map(
    ([id, signed]) =>
      signed?.timer !== undefined &&
      id !== except && (
        <li key={id} className="card flex animate-appear items-center gap-3 border-edge py-2 pr-2 pl-4 shadow-lift">
          <p role="status" className="min-w-0">
            About to go out: {signed.title}
          </p>
          <Button icon={Undo2} onClick={() => undo(id)}>
            Undo
          </Button>
        </li>
      ),
  )
}
