// The CPU's fast path: the large matrix products in 8-bit integers.
//
// A few channels of the model's activations are far larger than the rest, and would use up the 8 bits. So each group
// of 32 channels is first mixed by a Hadamard matrix, in the activations and the weights alike. That leaves the
// product as it is, and spreads the large values out. Each row has its own scale, so series that share a batch have
// no effect on each other.
import { rename } from 'node:fs/promises'
import { OnnxGraph } from './onnx.ts'
import { readFloats, writeTensors, type StoredTensor, type Tensor } from './safetensors.ts'

const GROUP = 32

/** The tokenizer and the point head stay exact: they are small, and rounding them costs the most accuracy. */
const isRounded = (name: string) => /^(stacked_xf|output_projection_quantiles)\..*\.weight$/.test(name)

/** The Hadamard transform of each group, in place and unnormalised: done twice, it multiplies by `GROUP`. */
function mix(values: Float32Array): Float32Array {
  for (let stride = 1; stride < GROUP; stride *= 2) {
    for (let start = 0; start < values.length; start += 2 * stride) {
      for (let i = start; i < start + stride; i++) {
        const a = values[i]!
        const b = values[i + stride]!
        values[i] = a + b
        values[i + stride] = a - b
      }
    }
  }
  return values
}

const hadamard = mix(Float32Array.from({ length: GROUP * GROUP }, (_, i) => (i % (GROUP + 1) === 0 ? 1 : 0)))

function round(name: string, matrix: Float32Array, outputs: number, inputs: number): Tensor[] {
  const data = new Int8Array(matrix.length)
  const scales = new Float32Array(outputs)
  for (let output = 0; output < outputs; output++) {
    const row = mix(matrix.subarray(output * inputs, (output + 1) * inputs))
    let largest = 1e-20
    for (let input = 0; input < inputs; input++) largest = Math.max(largest, Math.abs(row[input]!))
    const factor = 127 / largest
    for (let input = 0; input < inputs; input++) data[input * outputs + output] = Math.floor(row[input]! * factor + 0.5)
    scales[output] = 1 / factor / GROUP
  }
  return [
    { name, shape: [inputs, outputs], data },
    { name: `${name}.scales`, shape: [outputs], data: scales },
  ]
}

export async function writeEightBit(weights: Map<string, StoredTensor>, file: string): Promise<void> {
  const tensors: Tensor[] = []
  for (const [name, tensor] of weights) {
    if (isRounded(name)) tensors.push(...round(name, await readFloats(tensor), tensor.shape[0]!, tensor.shape[1]!))
  }
  const unfinished = `${file}.${process.pid}`
  await writeTensors(unfinished, tensors)
  await rename(unfinished, file)
}

/** The matrices that `writeEightBit` wrote, and the largest size that an activation is rounded to. */
export type EightBit = { tensors: Map<string, StoredTensor>; range: number }

/** Multiplies the rows `x` by the matrix `name`. */
export function eightBitProduct(graph: OnnxGraph, x: string, { tensors, range }: EightBit, name: string) {
  const [matrix, scales] = [tensors.get(name)!, tensors.get(`${name}.scales`)!]
  const number = (value: number) => graph.floats(Float32Array.of(value), [])
  const groups = graph.op('Reshape', [x, graph.integers(-1, GROUP)])
  const mixedGroups = graph.op('MatMul', [groups, graph.floats(hadamard, [GROUP, GROUP])])
  const mixed = graph.op('Reshape', [mixedGroups, graph.integers(-1, matrix.shape[0]!)])
  const largest = graph.op('Add', [graph.op('ReduceMax', [graph.op('Abs', [mixed]), graph.integers(1)]), number(1e-20)])
  const [step, zero] = [number(1 / range), graph.bytes(Uint8Array.of(range), [])]
  const rounded = graph.op('QuantizeLinear', [graph.op('Div', [mixed, largest]), step, zero])
  const inputs = [rounded, graph.external(matrix), step, graph.external(scales), zero]
  return graph.op('Mul', [graph.op('com.microsoft:MatMulIntegerToFloat', inputs), largest])
}

/**
 * Intel and AMD processors without VNNI add pairs of products in 16 bits, and silently cap the sum. This graph shows
 * it: `sum` is 64 × 254 × 127 × `one` only where the full range is safe. Elsewhere activations get half of it.
 */
export function overflowTrial() {
  const graph = new OnnxGraph()
  const filled = (value: number, shape: number[], to: bigint) =>
    graph.op('Cast', [graph.floats(new Float32Array(64).fill(value), shape)], { to })
  const one = graph.input('one', [1])
  const inputs = [filled(254, [1, 64], 2n), filled(127, [64, 1], 3n), one, one]
  graph.output('sum', [1, 1], graph.op('com.microsoft:MatMulIntegerToFloat', inputs))
  return { graph: graph.toBytes(), rangeFor: (sum: number) => (sum === 64 * 254 * 127 ? 127 : 64) }
}
