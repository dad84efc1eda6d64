// TimesFM 2.5 as an ONNX graph. Its sizes come from the weights, so a small set of them serves in tests.
import { eightBitProduct, type EightBit } from './eight-bit.ts'
import { OnnxGraph } from './onnx.ts'
import { readFloats, type StoredTensor } from './safetensors.ts'

/** Points that the model reads as one token. */
export const PATCH = 32
/** The model knows 16,384 positions. */
const MAX_PATCHES = 16_384 / PATCH

type Variant = {
  /** A matrix that this holds is taken from there. Everything else is read in place from Google's file. */
  eightBit?: EightBit
  fusedAttention: boolean
}

/**
 * Input `patches`: for each series and patch, 32 normalised values and then 32 flags that mark padding.
 * Outputs, for each series' last patch: `next`, 128 steps of a mean and nine deciles, and `spread`, the same for 1,024.
 */
export async function buildGraph(weights: Map<string, StoredTensor>, { eightBit, fusedAttention }: Variant) {
  const graph = new OnnxGraph()
  const tensor = (name: string) => {
    const found = weights.get(name)
    if (!found) throw new Error(`the weights have no tensor ${name}`)
    return found
  }
  const width = tensor('tokenizer.output_layer.bias').shape[0]!
  const headSize = tensor('stacked_xf.0.attn.key_ln.scale').shape[0]!
  const heads = width / headSize
  const layers = [...weights.keys()].filter((name) => name.endsWith('.ff0.weight')).length

  const patches = graph.input('patches', ['series', 'patches', 2 * PATCH])
  const bySeriesShape = graph.op('Concat', [graph.op('Shape', [patches], { end: 2n }), graph.integers(width)], {
    axis: 0n,
  })
  const rows = (x: string, size = width) => graph.op('Reshape', [x, graph.integers(-1, size)])
  const bySeries = (x: string) => graph.op('Reshape', [x, bySeriesShape])
  const lastPatch = (x: string) => rows(graph.op('Gather', [bySeries(x), graph.integers(-1)], { axis: 1n }))

  const swish = (x: string) => graph.op('com.microsoft:QuickGelu', [x], { alpha: 1 })
  const stored = (name: string) => graph.external(tensor(name))
  const rmsNorm = (x: string, scale: string) =>
    graph.op('SimplifiedLayerNormalization', [x, scale], { axis: -1n, epsilon: 1e-6 })

  const linear = (x: string, name: string) => {
    if (eightBit?.tensors.has(`${name}.weight`)) return eightBitProduct(graph, x, eightBit, `${name}.weight`)
    const bias = weights.has(`${name}.bias`) ? [stored(`${name}.bias`)] : []
    return graph.op('Gemm', [x, stored(`${name}.weight`), ...bias], { transB: 1n })
  }
  const residualBlock = (x: string, name: string) =>
    graph.op('Add', [
      linear(swish(linear(x, `${name}.hidden_layer`)), `${name}.output_layer`),
      linear(x, `${name}.residual_layer`),
    ])

  const positions = [graph.integers(0), ...[Math.cos, Math.sin].map((wave) => rotaryTable(graph, headSize, wave))]
  const queryOrKey = (x: string, scale: string) => {
    const turned = graph.op('com.microsoft:RotaryEmbedding', [x, ...positions])
    return bySeries(rmsNorm(rows(turned, headSize), scale))
  }
  // Padding never fills a whole patch, so the causal mask is the only one.
  const attend = fusedAttention
    ? (inputs: string[]) =>
        graph.op('com.microsoft:MultiHeadAttention', inputs, { num_heads: BigInt(heads), scale: 1, unidirectional: 1n })
    : plainAttention(graph, patches, heads)
  const attention = async (x: string, name: string) => {
    const [query, key, value] = graph.split(linear(x, `${name}.qkv_proj`), 3).map(bySeries)
    const scale = await queryScale(tensor(`${name}.query_ln.scale`), tensor(`${name}.per_dim_scale.per_dim_scale`))
    const inputs = [queryOrKey(query!, graph.floats(scale)), queryOrKey(key!, stored(`${name}.key_ln.scale`)), value!]
    return rows(attend(inputs))
  }

  let x = residualBlock(rows(patches, 2 * PATCH), 'tokenizer')
  for (let layer = 0; layer < layers; layer++) {
    const name = `stacked_xf.${layer}`
    const norm = (value: string, which: string) => rmsNorm(value, stored(`${name}.${which}_ln.scale`))
    let attended = await attention(norm(x, 'pre_attn'), `${name}.attn`)
    // From here on, only the last patch bears on the forecast.
    if (layer === layers - 1) [x, attended] = [lastPatch(x), lastPatch(attended)]
    x = graph.op('Add', [x, norm(linear(attended, `${name}.attn.out`), 'post_attn')])
    const hidden = swish(linear(norm(x, 'pre_ff'), `${name}.ff0`))
    x = graph.op('Add', [x, norm(linear(hidden, `${name}.ff1`), 'post_ff')])
  }
  graph.output('next', ['series', 1280], residualBlock(x, 'output_projection_point'))
  graph.output('spread', ['series', 10_240], residualBlock(x, 'output_projection_quantiles'))
  return graph.toBytes()
}

function plainAttention(graph: OnnxGraph, patches: string, heads: number) {
  const count = graph.op('Shape', [patches], { start: 1n, end: 2n })
  const hidesLater = (_: unknown, i: number) => (i % MAX_PATCHES > i / MAX_PATCHES ? -1e30 : 0)
  const largest = graph.floats(new Float32Array(MAX_PATCHES ** 2).map(hidesLater), [MAX_PATCHES, MAX_PATCHES])
  const mask = graph.op('Slice', [largest, graph.integers(0, 0), graph.op('Concat', [count, count], { axis: 0n })])
  const swapped = [0n, 2n, 1n, 3n]
  const byHead = (x: string, perm = swapped) =>
    graph.op('Transpose', [graph.op('Reshape', [x, graph.integers(0, 0, heads, -1)])], { perm })

  return ([query, key, value]: string[]) => {
    const scores = graph.op('MatMul', [byHead(query!), byHead(key!, [0n, 2n, 3n, 1n])])
    const shares = graph.op('Softmax', [graph.op('Add', [scores, mask])])
    return graph.op('Transpose', [graph.op('MatMul', [shares, byHead(value!)])], { perm: swapped })
  }
}

function rotaryTable(graph: OnnxGraph, headSize: number, wave: (angle: number) => number) {
  const half = headSize / 2
  const table = new Float32Array(MAX_PATCHES * half)
  for (let i = 0; i < table.length; i++) table[i] = wave(Math.floor(i / half) / 10_000 ** ((i % half) / half))
  return graph.floats(table, [MAX_PATCHES, half])
}

/** The query's norm and its learned softplus scale, as one factor for each dimension. */
async function queryScale(norm: StoredTensor, perDimension: StoredTensor) {
  const [scale, learned] = await Promise.all([readFloats(norm), readFloats(perDimension)])
  return scale.map((factor, i) => (factor * Math.LOG2E * Math.log1p(Math.exp(learned[i]!))) / Math.sqrt(scale.length))
}
