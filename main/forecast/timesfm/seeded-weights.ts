// Random weights in the layout of Google's file, for tests and for timing where the real ones are not at hand.
import { mkdir } from 'node:fs/promises'
import { writeTensors, type Tensor } from './safetensors.ts'
import { weightsFile } from './weights.ts'

export const smallSize = { width: 64, heads: 4, layers: 3 }
export const fullSize = { width: 1280, heads: 16, layers: 20 }

/** A Lehmer generator of numbers between -1 and 1: the same on every machine and version of Node. */
export function seededRandom(seed: number) {
  return () => (seed = (seed * 48_271) % 0x7fffffff) / 0x40000000 - 1
}

export async function writeSeededWeights(folder: string, { width, heads, layers } = smallSize) {
  const random = seededRandom(20_250_915)
  const tensors: Tensor[] = []
  const add = (name: string, shape: number[], centre: number, reach: number) => {
    const data = new Float32Array(shape.reduce((a, b) => a * b))
    for (let i = 0; i < data.length; i++) data[i] = centre + reach * random()
    tensors.push({ name, shape, data })
  }
  const linear = (name: string, outputs: number, inputs: number) =>
    add(`${name}.weight`, [outputs, inputs], 0, inputs ** -0.5)

  const blocks = { tokenizer: width, output_projection_point: 1280, output_projection_quantiles: 10_240 }
  for (const [block, outputs] of Object.entries(blocks)) {
    const inputs = block === 'tokenizer' ? 64 : width
    linear(`${block}.hidden_layer`, width, inputs)
    linear(`${block}.output_layer`, outputs, width)
    linear(`${block}.residual_layer`, outputs, inputs)
  }
  for (const part of ['hidden', 'output', 'residual']) add(`tokenizer.${part}_layer.bias`, [width], 0, 0.1)
  for (let layer = 0; layer < layers; layer++) {
    const name = `stacked_xf.${layer}`
    linear(`${name}.attn.qkv_proj`, 3 * width, width)
    for (const part of ['attn.out', 'ff0', 'ff1']) linear(`${name}.${part}`, width, width)
    for (const part of ['attn', 'ff']) {
      add(`${name}.pre_${part}_ln.scale`, [width], 1, 0.3)
      add(`${name}.post_${part}_ln.scale`, [width], layers ** -0.5 / 2, 0.05)
    }
    for (const part of ['query', 'key']) add(`${name}.attn.${part}_ln.scale`, [width / heads], 1, 0.3)
    add(`${name}.attn.per_dim_scale.per_dim_scale`, [width / heads], 0, 1)
  }
  await mkdir(folder, { recursive: true })
  await writeTensors(weightsFile(folder), tensors)
}
