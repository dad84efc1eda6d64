/** The text of a file, or nothing if it is not text. */
export function textIn(bytes: Buffer): string | undefined {
  return bytes.includes(0) ? undefined : bytes.toString()
}
