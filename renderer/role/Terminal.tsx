import { FitAddon } from '@xterm/addon-fit'
import { Terminal as Xterm } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { use, useEffect, useRef } from 'react'
import { client } from '../office/api.ts'
import { tell } from '../ui/Toasts.tsx'

const FONT = '"JetBrains Mono Variable", monospace'
// xterm measures its cells once, so the font must be there first.
const fontLoaded = document.fonts.load(`12px ${FONT}`).catch(() => [])

/** What a job's runs print. It is for watching: nothing typed here reaches them. */
export default function Terminal({ job }: { job: string }) {
  use(fontLoaded)
  const frame = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const { backgroundColor: background, color: foreground } = getComputedStyle(frame.current!)
    const terminal = new Xterm({
      fontFamily: FONT,
      fontSize: 12,
      lineHeight: 1.25,
      scrollback: 5000,
      disableStdin: true,
      cursorInactiveStyle: 'none',
      minimumContrastRatio: 4.5,
      theme: { background, foreground, selectionBackground: '#8886' },
      // Output can dress any address up as a link.
      linkHandler: { activate() {} },
    })
    // Otherwise it would swallow Tab, and trap the keyboard.
    terminal.attachCustomKeyEventHandler(() => false)
    const fit = new FitAddon()
    terminal.loadAddon(fit)
    terminal.open(frame.current!)
    const observer = new ResizeObserver(() => fit.fit())
    observer.observe(frame.current!)
    const output = client.jobs.terminal.subscribe(
      { id: job },
      {
        // After a lost connection the office starts again from the beginning.
        onStarted: () => terminal.reset(),
        onData: (text) => terminal.write(text),
        onError: (error) => tell(error.message, { failed: true }),
      },
    )
    return () => {
      output.unsubscribe()
      observer.disconnect()
      terminal.dispose()
    }
  }, [job])
  return (
    <div className="mx-7 my-4 flex min-h-0 grow rounded-control border bg-sunken p-3">
      <div ref={frame} className="min-w-0 grow overflow-hidden bg-sunken [&_.xterm-viewport]:bg-transparent!" />
    </div>
  )
}
