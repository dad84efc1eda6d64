import { basename } from 'node:path'
import { forEachChild, parse, type Command, type SyntaxNode } from 'unbash'
import { levelOf, matches, patternsAt, stricter, type Grants, type Level } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'

/** One command of a line. */
interface Piece {
  /** As a rule must spell it to make it free: with its variables, and with quotes taken off. */
  exact: string
  /** What it may come down to, for rules that restrict: `git push` for `env X=1 /usr/bin/git -C site push`. */
  spellings: string[]
  /** The known start of each spelling that goes on with something that only the shell will know. */
  unknownAfter: string[]
}

/** Programs whose arguments are another command. */
const WRAPPERS = new Set(
  'builtin busybox command doas env exec find ionice nice nohup npx setsid stdbuf sudo time timeout watch xargs'.split(
    ' ',
  ),
)
const SHELLS = new Set(['sh', 'bash', 'dash', 'zsh', 'ksh', 'eval', 'source', '.', 'trap'])
const PLAIN = new Set(['Word', 'Assignment', 'Literal', 'SingleQuoted', 'DoubleQuoted', 'AnsiCQuoted'])
const WRITES = new Set(['>', '>>', '>|', '<>', '&>', '&>>', '>&'])

/** A command behind a wrapper or its options starts within this many words. */
const LOOK_AHEAD = 12
const DEEPEST = 4

/** Stands for a word that only the shell will know. */
const UNKNOWN = '\0'

function isPlain(node: SyntaxNode): boolean {
  let plain = PLAIN.has(node.type)
  if (plain) forEachChild(node, (child) => void (plain &&= isPlain(child)))
  return plain
}

/** The ways to read a list of words as a program and what it is told to do. */
function readings(words: string[]): string[][] {
  const wrapped = WRAPPERS.has(basename(words[0] ?? ''))
  return words.slice(0, wrapped ? LOOK_AHEAD : 1).flatMap((program, at) => {
    const [name, args] = [basename(program), words.slice(at + 1)]
    const found = [
      [program, ...args],
      [name, ...args],
    ]
    // Leading options, each with or without a value, may stand between a program and its verb.
    for (
      let skip = 1;
      skip <= LOOK_AHEAD && args.slice(Math.max(0, skip - 2), skip).some((arg) => arg.startsWith('-'));
      skip++
    )
      found.push([name, ...args.slice(skip)])
    return found
  })
}

function piecesOfCommand({ name, prefix, args }: Command, depth: number): Piece[] {
  const given = name ? [name, ...args] : []
  const spelt = given.map((word) => (word.type === 'Word' ? word.value : word.text))
  const words = given.map((word, at) => (isPlain(word) ? (spelt[at] ?? '') : UNKNOWN))
  // xargs adds words of its own.
  const all = readings(words.includes('xargs') ? [...words, UNKNOWN] : words)
  const inner = readings(words)
    .filter(([program = '']) => SHELLS.has(program))
    .slice(0, 1)
    .flatMap(([program, ...rest]) => {
      const flag = rest.findIndex((arg) => /^-\w*c\w*$/.test(arg))
      const script =
        program === 'eval' ? rest.join(' ') : program === 'trap' ? rest[0] : flag < 0 ? undefined : rest[flag + 1]
      if (script === undefined || script.includes(UNKNOWN) || depth >= DEEPEST)
        return [{ exact: '', spellings: [], unknownAfter: [''] }]
      return piecesOf(script, depth + 1)
    })
  const texts = all.map((reading) => reading.join(' '))
  return [
    {
      exact: [...prefix.flatMap((one) => (one.type === 'Assignment' ? one.text : [])), ...spelt].join(' '),
      spellings: [...texts, ...readings(spelt).map((one) => one.join(' ')), ...inner.flatMap((one) => one.spellings)],
      unknownAfter: [
        ...texts.flatMap((text) => (text.includes(UNKNOWN) ? text.slice(0, text.indexOf(UNKNOWN)) : [])),
        ...inner.flatMap((one) => one.unknownAfter),
      ],
    },
  ]
}

function piecesOf(line: string, depth = 0): Piece[] {
  const pieces: Piece[] = []
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Script' && node.errors?.[0])
      throw new Refusal(`That is not a valid shell line: ${node.errors[0].message}.`)
    if (node.type === 'Command') pieces.push(...piecesOfCommand(node, depth))
    // Sending output to a file is a deed of its own, which a rule for the command does not cover.
    if (node.type === 'Redirect' && WRITES.has(node.operator) && node.target?.value !== '/dev/null') {
      if (node.operator !== '>&' || !/^(?:\d+|-)$/.test(node.target?.value ?? ''))
        pieces.push({ exact: `> ${node.target?.value}`, spellings: [], unknownAfter: [] })
    }
    // Bash runs what it finds in the variables of a sum, and a loop sets a variable such as PATH.
    if (/^(?:Arithmetic(?:Command|Expansion|For)|TestCommand|For|Select|Function)$/.test(node.type))
      pieces.push({ exact: `(${node.type})`, spellings: [], unknownAfter: [] })
    forEachChild(node, visit)
  }
  visit(parse(line))
  return pieces
}

/** The level of a line is that of its strictest command, through pipes, lists, substitutions and `sh -c`. */
export function levelOfLine(grants: Grants, line: string): Level {
  const aimed = (level: Level): string[] => patternsAt(grants, level, 'shell').filter((pattern) => pattern !== '*')
  const [never, approval] = [aimed('never'), aimed('approval')]
  const levelOfText = (text: string): Level =>
    levelOf(grants, { ability: 'shell', subjects: [text], otherwise: 'approval' })
  const listedWhole = aimed('free').includes(line.trim())
  const levelOfPiece = ({ exact, spellings, unknownAfter }: Piece): Level => {
    const hits = (pattern: string): boolean => spellings.some((one) => matches(pattern, one))
    if (never.some(hits)) return 'never'
    const mayHit = (pattern: string): boolean => {
      const [start = ''] = pattern.split('*')
      return unknownAfter.some((known) => start.startsWith(known) || (pattern.includes('*') && known.startsWith(start)))
    }
    const own = levelOfText(exact)
    if (approval.some(hits) || [...never, ...approval].some(mayHit)) return stricter(own, 'approval')
    return listedWhole && own !== 'never' ? levelOfText(line.trim()) : own
  }
  const pieces = piecesOf(line)
  // A rule that restricts may also name a whole line, such as `curl * | sh`.
  const whole: Piece = { exact: pieces[0]?.exact ?? line, spellings: [line.trim()], unknownAfter: [] }
  return [...pieces, whole].map(levelOfPiece).reduce(stricter)
}
