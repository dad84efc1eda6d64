// From a filled template to a PDF, in one sober style.
import { decodeHTML } from 'entities'
import { create, type Font } from 'fontkit'
import type { MarkedToken, Token, Tokens } from 'marked'
import pdfmake from 'pdfmake'
import fonts from 'pdfmake/build/vfs_fonts.js'
import type { Content, ContentText, Style, TableCell } from 'pdfmake/interfaces.js'
import { imageTypeOf, type Tasks } from '../office/documents/tasks.ts'
import { Refusal } from '../office/refusal.ts'
import { fill } from './template.ts'

const MARGIN = 60
const WIDTH = 595.28 - 2 * MARGIN
const [INK, GREY, RULE] = ['#1c1c1c', '#666666', '#d4d4d4']
const HEADINGS = [22, 14, 11.5]

const face = (name: string): Buffer => Buffer.from(fonts[`Roboto-${name}.ttf`]!, 'base64')
const faces = { normal: 'Regular', bold: 'Medium', italics: 'Italic', bolditalics: 'MediumItalic' }
const { sharedVirtualfs } = pdfmake as unknown as {
  sharedVirtualfs: { writeFileSync(name: string, bytes: Buffer): void }
}
for (const name of Object.values(faces)) sharedVirtualfs.writeFileSync(name, face(name))
pdfmake.setFonts({ Roboto: faces })
pdfmake.setUrlAccessPolicy(() => false)
pdfmake.setLocalAccessPolicy(() => false)
const regular = create(face('Regular')) as Font

/** A character that the font lacks would be an empty box in a customer's name. */
function printable(given: string): string {
  // Numbers formatted for France and Switzerland hold a narrow space.
  const text = given.normalize('NFC').replaceAll('\u202f', '\u00a0').replaceAll('\u2011', '-')
  for (const character of text) {
    if (character === '\ufffd' || (/\S/.test(character) && !regular.hasGlyphForCodePoint(character.codePointAt(0)!)))
      throw new Refusal(
        `“${character}” cannot be printed: the font has Latin, Greek and Cyrillic letters. Spell it in those.`,
      )
  }
  return text
}

function runs(tokens: Token[], style: Style & { link?: string } = {}): ContentText[] {
  return (tokens as MarkedToken[]).flatMap((token): ContentText[] => {
    if (token.type === 'strong') return runs(token.tokens, { ...style, bold: true })
    if (token.type === 'em') return runs(token.tokens, { ...style, italics: true })
    if (token.type === 'del') return runs(token.tokens, { ...style, decoration: 'lineThrough' })
    if (token.type === 'link')
      return runs(
        token.tokens,
        /^(?:https?|mailto):/.test(token.href)
          ? { ...style, link: decodeHTML(token.href), decoration: 'underline' }
          : style,
      )
    if (token.type === 'br' || /^<br\s*\/?>$/.test(token.raw)) return [{ text: '\n' }]
    if (token.type === 'image') throw new Refusal('A picture needs a paragraph or a cell to itself.')
    if (token.type === 'html' && token.raw.startsWith('<!--')) return []
    if (token.type === 'text' && token.tokens) return runs(token.tokens, style)
    const text = token.type === 'codespan' || token.type === 'escape' ? token.text : token.raw
    return [{ text: printable(decodeHTML(text)), ...style }]
  })
}

function line(tokens: Token[]): Content & object {
  const [first] = tokens as MarkedToken[]
  if (first?.type !== 'image' || tokens.length > 1) return { text: runs(tokens) }
  return { image: first.href, fit: /logo/i.test(first.text) ? [160, 56] : [WIDTH, 320] }
}

/** A table with an empty header only lays things out, such as two addresses side by side. */
function table({ header, rows, align }: Tokens.Table): Content {
  const ruled = header.some(({ text }) => text !== '')
  const cells = (row: Tokens.TableCell[], style: Style = {}): TableCell[] =>
    row.map(({ tokens }, column) => ({ stack: [line(tokens)], alignment: align[column] ?? 'left', ...style }))
  const lengths = header.map((_, column) => rows.reduce((sum, row) => sum + (row[column]?.text.length ?? 0), 0))
  const widest = lengths.indexOf(Math.max(...lengths.filter((_, column) => align[column] !== 'right')))
  return {
    margin: [0, 6, 0, 16],
    table: {
      headerRows: ruled ? 1 : 0,
      // A row that may not break is dropped if it is taller than a page.
      dontBreakRows: rows.every((row) => row.every(({ text }) => text.length < 200)),
      widths: header.map((_, column) => (!ruled || column === Math.max(widest, 0) ? '*' : 'auto')),
      body: [
        ...(ruled ? [cells(header, { bold: true, color: GREY, fontSize: 9 })] : []),
        ...rows.map((row) => cells(row)),
      ],
    },
    layout: {
      vLineWidth: () => 0,
      hLineWidth: (index) => (ruled && index > 0 ? 0.6 : 0),
      hLineColor: (index) => (index === 1 ? INK : RULE),
      paddingLeft: (column) => (column === 0 ? 0 : 10),
      paddingRight: (column) => (column === header.length - 1 ? 0 : 10),
      paddingTop: () => (ruled ? 6 : 2),
      paddingBottom: () => (ruled ? 4 : 2),
    },
  }
}

function blocks(tokens: Token[]): Content[] {
  return (tokens as MarkedToken[]).flatMap((token): Content[] => {
    switch (token.type) {
      case 'space':
      case 'def':
        return []
      case 'heading':
        return [{ text: runs(token.tokens), bold: true, fontSize: HEADINGS[token.depth - 1], margin: [0, 10, 0, 6] }]
      case 'paragraph':
        return [{ stack: [line(token.tokens)], margin: [0, 0, 0, 9] }]
      case 'table':
        return [table(token)]
      case 'list': {
        const items = token.items.map((item) => ({ stack: blocks(item.tokens), marginBottom: 2 }))
        return [
          token.ordered ? { ol: items, start: Number(token.start), marginBottom: 8 } : { ul: items, marginBottom: 8 },
        ]
      }
      case 'blockquote':
        return [{ stack: blocks(token.tokens), color: GREY, fontSize: 9 }]
      case 'hr':
        return [
          {
            canvas: [{ type: 'line', x1: 0, y1: 0, x2: WIDTH, y2: 0, lineWidth: 0.6, lineColor: RULE }],
            margin: [0, 8, 0, 12],
          },
        ]
      case 'code':
        return [{ text: printable(decodeHTML(token.text)), preserveLeadingSpaces: true, marginBottom: 9 }]
      default:
        return [{ text: runs([token]) }]
    }
  })
}

function embedded(given: Uint8Array): string {
  const bytes = Buffer.from(given)
  const type = imageTypeOf(bytes)
  if (type === 'image/jpeg' || type === 'image/png') return `data:${type};base64,${bytes.toString('base64')}`
  throw new Refusal('A picture in a template must be a JPEG or a PNG.')
}

export const makePdf: Tasks['makePdf'] = async ({ template, values, pictures, title }) => {
  const images = Object.fromEntries(Object.entries(pictures).map(([name, bytes]) => [name, embedded(bytes)]))
  let pages = 1
  const bytes = await pdfmake
    .createPdf({
      // With no date in it, the same values make the same bytes, so a run that is tried again proposes nothing new.
      info: { title, creator: 'Countersign', creationDate: new Date(0) },
      pageSize: 'A4',
      pageMargins: MARGIN,
      defaultStyle: { fontSize: 10, lineHeight: 1.25, color: INK },
      content: blocks(fill(template, values)),
      images,
      footer(page, count) {
        pages = count
        return {
          text: count > 1 ? `${page} / ${count}` : '',
          alignment: 'center',
          color: GREY,
          fontSize: 8,
          marginTop: 20,
        }
      },
    })
    .getBuffer()
  return { bytes, pages }
}
