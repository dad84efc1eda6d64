import { Jimp, type JimpInstance } from 'jimp'
import { imageTypeOf, type Picture } from '../office/documents/tasks.ts'
import { Refusal } from '../office/refusal.ts'

/** Models scale anything larger down to about this. */
const LONGEST_SIDE = 1568
const LARGEST_AS_IT_IS = 3_500_000

/** Upright, no larger than a model takes, and on white. */
async function asJpeg(bytes: Buffer): Promise<Buffer> {
  const image = await Jimp.fromBuffer(bytes).catch(() => {
    throw new Refusal('The picture is damaged, too large, or of a rare kind. Ask for it as a JPEG or PNG.')
  })
  if (Math.max(image.width, image.height) > LONGEST_SIDE) image.scaleToFit({ w: LONGEST_SIDE, h: LONGEST_SIDE })
  return encode(new Jimp({ width: image.width, height: image.height, color: 0xffffffff }).composite(image))
}

function encode(image: Pick<JimpInstance, 'getBuffer'>): Promise<Buffer> {
  return image.getBuffer('image/jpeg', { quality: 75 })
}

export async function look(bytes: Buffer, pages: number[]): Promise<Picture[]> {
  const picture = (data: Buffer, mimeType = 'image/jpeg'): Picture => ({ mimeType, data: data.toString('base64') })
  const type = imageTypeOf(bytes)
  if (type === 'image/webp' && bytes.length <= LARGEST_AS_IT_IS) return [picture(bytes, type)]
  if (type) return [picture(await asJpeg(bytes))]
  const { withPdf } = await import('./pdf.ts')
  return withPdf(bytes, async (pdf) => {
    pdf.initializeFormFields()
    const pictures: Picture[] = []
    for (const number of pages) {
      if (number > pdf.getPageCount()) throw new Refusal(`Its last page is ${pdf.getPageCount()}.`)
      const page = pdf.getPage(number - 1)
      const { originalWidth, originalHeight } = page.getOriginalSize()
      const scale = LONGEST_SIDE / Math.max(originalWidth, originalHeight)
      const { width, height, data } = await page.render({ scale, colorSpace: 'RGBA', renderFormFields: true })
      pictures.push(picture(await encode(new Jimp({ width, height, data: Buffer.from(data) }))))
    }
    return pictures
  })
}
