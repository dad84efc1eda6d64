// Writes ONNX models. The field numbers are those of onnx.proto.
import { basename } from 'node:path'
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire'
import type { StoredTensor } from './safetensors.ts'

const dataTypes = { F32: 1, U8: 2, I8: 3, I64: 7 }

/** A bigint is an integer attribute, and a number a float. */
type Attributes = Record<string, bigint | number | bigint[]>
type Field = [id: number, value: string | number | bigint | Uint8Array | Field[] | { float: number }]

function encode(fields: Field[], writer = new BinaryWriter()): BinaryWriter {
  for (const [id, value] of fields) {
    if (typeof value === 'string') writer.tag(id, WireType.LengthDelimited).string(value)
    else if (typeof value !== 'object') writer.tag(id, WireType.Varint).int64(value)
    else if (value instanceof Uint8Array) writer.tag(id, WireType.LengthDelimited).bytes(value)
    else if (Array.isArray(value)) encode(value, writer.tag(id, WireType.LengthDelimited).fork()).join()
    else writer.tag(id, WireType.Bit32).float(value.float)
  }
  return writer
}

const repeated = (id: number, values: Field[1][]) => values.map((value): Field => [id, value])
const message = (fields: Record<number, Field[1]>) => Object.entries(fields).map(([id, value]): Field => [+id, value])

function attribute([name, value]: [string, Attributes[string]]): Field[] {
  if (typeof value === 'number') return message({ 1: name, 2: { float: value }, 20: 1 })
  if (typeof value === 'bigint') return message({ 1: name, 3: value, 20: 2 })
  return [...message({ 1: name, 20: 7 }), ...repeated(8, value)]
}

function valueInfo(name: string, shape: (number | string)[]): Field[] {
  const dimensions = shape.map((size) => message(typeof size === 'number' ? { 1: size } : { 2: size }))
  return message({ 1: name, 2: message({ 1: message({ 1: dataTypes.F32, 2: repeated(1, dimensions) }) }) })
}

/** A graph under construction. Each method returns the name of the value that it adds. */
export class OnnxGraph {
  #fields: Field[] = []
  #count = 0

  input(name: string, shape: (number | string)[]): string {
    this.#fields.push([11, valueInfo(name, shape)])
    return name
  }

  output(name: string, shape: (number | string)[], value: string): void {
    this.#node('Identity', [value], [name], {})
    this.#fields.push([12, valueInfo(name, shape)])
  }

  /** An operator outside the standard set is named with its domain, as in `com.microsoft:QuickGelu`. */
  op(type: string, inputs: string[], attributes: Attributes = {}): string {
    const name = this.#name()
    this.#node(type, inputs, [name], attributes)
    return name
  }

  split(value: string, parts: number): string[] {
    const names = Array.from({ length: parts }, () => this.#name())
    this.#node('Split', [value], names, { axis: -1n, num_outputs: BigInt(parts) })
    return names
  }

  floats(data: Float32Array, shape = [data.length]): string {
    return this.#initializer('F32', shape, [[9, new Uint8Array(data.buffer, data.byteOffset, data.byteLength)]])
  }

  bytes(data: Uint8Array, shape: number[]): string {
    return this.#initializer('U8', shape, [[9, data]])
  }

  integers(...values: number[]): string {
    return this.#initializer('I64', [values.length], repeated(7, values))
  }

  /** A tensor that stays in its own file, which must be in the folder that the model is opened with. */
  external({ file, dtype, shape, offset, length }: StoredTensor): string {
    const place = Object.entries({ location: basename(file), offset, length })
    const entries = place.map(([key, value]) => message({ 1: key, 2: String(value) }))
    return this.#initializer(dtype, shape, [...repeated(13, entries), [14, 1]])
  }

  toBytes(): Uint8Array {
    const operatorSets = [message({ 1: '', 2: 18 }), message({ 1: 'com.microsoft', 2: 1 })]
    return encode([[1, 9], [7, [[2, 'graph'], ...this.#fields]], ...repeated(8, operatorSets)]).finish()
  }

  #name() {
    return `v${this.#count++}`
  }

  #node(type: string, inputs: string[], outputs: string[], attributes: Attributes) {
    const [operator, domain = ''] = type.split(':').reverse()
    const links = [...repeated(1, inputs), ...repeated(2, outputs)]
    const settings = repeated(5, Object.entries(attributes).map(attribute))
    this.#fields.push([1, [...links, ...message({ 3: outputs[0]!, 4: operator!, 7: domain }), ...settings]])
  }

  #initializer(type: keyof typeof dataTypes, shape: number[], data: Field[]) {
    const name = this.#name()
    this.#fields.push([5, [...repeated(1, shape), ...message({ 2: dataTypes[type], 8: name }), ...data]])
    return name
  }
}
