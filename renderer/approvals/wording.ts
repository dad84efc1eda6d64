import type { DiffLine } from '../../main/office/approvals/preview.ts'

/** Tags that only shape text. One with an attribute, and any other, always stays in sight. */
const PLAIN_TAG = /<\/?(?:p|h[1-6]|ul|ol|li|tr|td|th|b|i|em|strong|br|div|main|body|html)>/g

/** A page's change as its visitors would read it, if only its wording changes. Otherwise nothing may be left out. */
export function asWording(name: string, lines: DiffLine[]): DiffLine[] | undefined {
  const textOf = (change: DiffLine['change']) => lines.flatMap((line) => (line.change === change ? line.text : []))
  const tagsOf = (change: DiffLine['change']) =>
    textOf(change)
      .join('')
      .match(/<[^>]*>?/g)
      ?.join('')
  if (!/\.html?$/i.test(name) || tagsOf('added') !== tagsOf('removed')) return undefined
  return lines
    .map(({ change, text }) => ({ change, text: text.replaceAll(PLAIN_TAG, '').replaceAll('&amp;', '&').trim() }))
    .filter(({ change, text }) => text || change !== 'same')
}
