import { messageOf, Refusal } from '../office/refusal.ts'
import { findProgram } from '../office/runs/environment.ts'
import type { Container } from '../office/shell/container.ts'
import type { Sandbox } from '../office/shell/sandbox.ts'
import type { Outfit } from './container.ts'
import { findEngine } from './engine.ts'

/** Sandboxes on Docker or Podman. An engine and an image that were found ready are not asked about again. */
export function containerSandboxes(env: NodeJS.ProcessEnv, cli: string): (container: Container) => Sandbox {
  const ready = new Map<string, Outfit['engine']>()
  const outfitFor = async (container: Container): Promise<Outfit> => {
    if (process.platform !== 'linux')
      throw new Refusal(
        'Containers need an office on Linux. Move the project to a region, or switch its container off.',
      )
    const socat = findProgram(env, 'socat')
    if (!socat) throw new Refusal('Install socat: sudo apt install socat')
    const key = `${container.engine} ${container.image}`
    const engine = ready.get(key) ?? (await findEngine(env, container))
    ready.set(key, engine)
    return { engine, container, socat, cli }
  }
  return (container) => ({
    problem: () => outfitFor(container).then(() => undefined, messageOf),
    async confine(command, confinement) {
      const { inContainer } = await import('./container.ts')
      return inContainer(command, confinement, await outfitFor(container))
    },
  })
}
