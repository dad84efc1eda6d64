import { open, writeFile } from 'node:fs/promises'

/** Where a tensor lies in its file, in bytes from the file's start. */
export type StoredTensor = { file: string; dtype: 'F32' | 'I8'; shape: number[]; offset: number; length: number }

type Header = Record<string, Pick<StoredTensor, 'dtype' | 'shape'> & { data_offsets: [number, number] }>

export async function listTensors(file: string): Promise<Map<string, StoredTensor>> {
  const size = Number((await readBytes({ file, offset: 0, length: 8 })).readBigUInt64LE())
  const { __metadata__, ...header }: Header = JSON.parse(String(await readBytes({ file, offset: 8, length: size })))
  return new Map(
    Object.entries(header).map(([name, { dtype, shape, data_offsets }]) => {
      const [start, end] = data_offsets
      return [name, { file, dtype, shape, offset: 8 + size + start, length: end - start }]
    }),
  )
}

export async function readFloats(tensor: StoredTensor): Promise<Float32Array> {
  return new Float32Array((await readBytes(tensor)).buffer)
}

async function readBytes({ file, offset, length }: Pick<StoredTensor, 'file' | 'offset' | 'length'>) {
  await using handle = await open(file)
  return (await handle.read(Buffer.alloc(length), 0, length, offset)).buffer
}

export type Tensor = { name: string; shape: number[]; data: Float32Array | Int8Array }

export async function writeTensors(file: string, tensors: Tensor[]): Promise<void> {
  const header: Header = {}
  let end = 0
  for (const { name, shape, data } of tensors) {
    const dtype = data instanceof Float32Array ? 'F32' : 'I8'
    header[name] = { dtype, shape, data_offsets: [end, (end += data.byteLength)] }
  }
  // Padded so that the tensors are aligned when the file is mapped into memory.
  const json = JSON.stringify(header)
  const text = Buffer.from(json.padEnd(Math.ceil((json.length + 8) / 64) * 64 - 8))
  await writeFile(file, [BigUint64Array.of(BigInt(text.length)), text, ...tensors.map(({ data }) => data)], {
    flush: true,
  })
}
