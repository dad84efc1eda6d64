export function readBase64(file: File) {
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve((reader.result as string).replace(/^.*,/, ''))
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, choose the files in it.`))
    reader.readAsDataURL(file)
  })
}

/** Saved, never opened here: a page that an agent made must not run beside the owner's token. */
export function saveBytes(name: string, bytes: BlobPart) {
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  URL.revokeObjectURL(href)
}

export function bytesOf(base64: string) {
  return Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))
}

export function saveBase64(name: string, base64: string) {
  saveBytes(name, bytesOf(base64))
}

export function chooseFiles(accept: string, chosen: (files: File[]) => void) {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true, accept })
  input.onchange = () => chosen([...(input.files ?? [])])
  input.click()
}

export function fileSize(bytes: number) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`
}
