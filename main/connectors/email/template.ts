import { parse } from 'marked'
import { BLANK } from '../../office/approvals/fill.ts'
import { readHtml } from '../../office/web/html.ts'

/** Both parts of a mailing, from Markdown or HTML, with the way to leave at the end of each. The blanks stay. */
export function renderTemplate(source: string, leaveAt: string): { text: string; html: string } {
  const words = 'To get no more of these mails, reply with the subject “unsubscribe”.'
  const link = `mailto:${encodeURIComponent(leaveAt).replace('%40', '@')}?subject=unsubscribe`
  const footer = `<p style="font-size:13px;color:#666">${words.replace('unsubscribe', `<a href="${link}">unsubscribe</a>`)}</p>`
  const ending = (text: string): string => `${text.trim()}\n\n-- \n${words}\n`
  if (/^\s*</.test(source)) {
    const { text, links } = readHtml(source)
    const addresses = links.map((one) => `${one.text.trim()}: ${one.href}`)
    return {
      text: ending([text, '', ...addresses].join('\n')),
      html: source.replace(/<\/body>|$/i, (end) => footer + end),
    }
  }
  // Markdown would escape a blank, so each is hidden behind a plain word meanwhile.
  const blanks: string[] = []
  const masked = source.replaceAll(BLANK, (blank) => `xblank${blanks.push(blank) - 1}x`)
  const html = parse(masked, { async: false, breaks: true }).replaceAll(
    /xblank(\d+)x/g,
    (word, index) => blanks[Number(index)] ?? word,
  )
  return { text: ending(source), html: html + footer }
}
