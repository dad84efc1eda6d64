// Google's own package, as the reference for TimesFM's figures and the floor for its speed.
import { spawn, spawnSync } from 'node:child_process'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Prediction } from '../main/forecast/model.ts'
import type { Device } from '../main/forecast/request.ts'
import { weightsFile } from '../main/forecast/timesfm/weights.ts'

/** Where both sides run. For any but the CPU, Google's package gets CUDA. */
export const device = (process.env.FORECAST_DEVICE ?? 'cpu') as Device

const python = process.env.PYTHON ?? 'python3'

export const needsGoogle = 'Run "pip install timesfm torch", and set PYTHON if that is not for python3.'
export const hasGoogle = () => spawnSync(python, ['-c', 'import timesfm, torch']).status === 0

/** `compiled` is the package's default, with torch.compile. `exact` also forbids a GPU's rounded products. */
export function startGoogle(folder: string, mode: 'exact' | 'eager' | 'compiled', onGpu = false) {
  const script = join(import.meta.dirname, 'forecast-google.py')
  const child = spawn(python, [script, weightsFile(folder), mode, String(availableParallelism())], {
    env: { ...process.env, HF_HUB_OFFLINE: '1', ...(onGpu ? {} : { CUDA_VISIBLE_DEVICES: '' }) },
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]()
  return {
    /** `ms` is the time inside the package's `forecast`. */
    async forecast(series: number[][], horizon: number): Promise<{ ms: number; predictions: Prediction[] }> {
      child.stdin.write(`${JSON.stringify({ series, horizon })}\n`)
      const { value, done } = await answers.next()
      if (done) throw new Error("Google's package stopped, for the reason above.")
      return JSON.parse(value)
    },
    [Symbol.dispose]: () => void child.stdin.end(),
  }
}
