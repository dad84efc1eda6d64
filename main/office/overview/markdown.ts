import { plural } from '../wording.ts'
import type { Today } from './today.ts'

const MOST_VERIFIED = 10

/** The report's sections, each a list of lines. Many verified jobs become one line. */
export function sectionsOf({ decide, stuck, done, findings, moreDone, regions }: Today): [string, string[]][] {
  const verified = done.filter((item) => item.kind === 'verified')
  const folded = verified.slice(MOST_VERIFIED)
  const texts = (items: { text: string }[]): string[] => items.map((item) => item.text)
  const sections: [string, string[]][] = [
    ['You decide', texts(decide)],
    ['Stuck', texts(stuck)],
    [
      'Done',
      [
        ...texts(done.slice(0, done.length - folded.length)),
        ...(folded.length > 0 ? [`${plural(folded.length, 'more job')}, each verified.`] : []),
        ...(moreDone > 0 ? [`${plural(moreDone, 'older job')}, not listed here.`] : []),
      ],
    ],
    ['Also noticed', texts(findings)],
    ...regions.map((one): [string, string[]] => [
      `${one.name} reports`,
      texts([...one.stuck, ...one.done, ...one.findings]),
    ]),
  ]
  return sections.filter(([, lines]) => lines.length > 0)
}

/** Agents and web pages wrote much of it, so none of it may become a link, a picture or markup. */
function plain(text: string): string {
  return text.replaceAll(/\s+/g, ' ').replaceAll(/[\\`*_[\]<>#|~&]/g, '\\$&')
}

export function markdownOf(today: Today): string {
  const { verified, contradicted, 'not-verified': unverified } = today.tally
  return `${[
    `# Overview of ${new Date(today.at).toLocaleString('en-GB', { dateStyle: 'full', timeStyle: 'short' })}`,
    today.headline,
    `Claims: ${verified} verified, ${unverified} not verified, ${contradicted} contradicted.`,
    ...sectionsOf(today).map(
      ([heading, lines]) => `## ${heading}\n\n${lines.map((line) => `- ${plain(line)}`).join('\n')}`,
    ),
  ].join('\n\n')}\n`
}
