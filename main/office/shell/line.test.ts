import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { stricter } from '../permissions/permissions.ts'
import { levelOfLine } from './line.ts'

const grants = (permissions) => ({ permissions: { free: [], approval: [], never: [], ...permissions } })
const careful = grants({
  free: ['shell(npm test)', 'shell(ls *)', 'shell(echo *)', 'shell(make && make check)'],
  approval: ['shell'],
  never: ['shell(git push *)'],
})
const trusting = grants({
  free: ['shell'],
  approval: ['shell(rm *)'],
  never: ['Bash(git push:*)', 'shell(curl * | sh)'],
})

test.for([
  ['npm test', 'free'],
  [`"npm"   'test' 2>&1 >/dev/null | echo $HOME`, 'free'],
  ['echo "git push"', 'free'],
  ['make && make check', 'free'],
  ['make', 'approval'],
  ['npm test; rm -r .', 'approval'],
  ['ls $(rm -r .)', 'approval'],
  ['ls <(rm -r .)', 'approval'],
  ['echo <<END\n`rm -r .`\nEND', 'approval'],
  ['echo x > prices.txt', 'approval'],
  ['NODE_OPTIONS=--require=./mine.js npm test', 'approval'],
  ['PATH=.; npm test', 'approval'],
  ['for PATH in .; do ls; done', 'approval'],
  ['./npm test', 'approval'],
])('with a few free commands, %s is %s', ([line, level]) => expect(levelOfLine(careful, line)).toBe(level))

test.for([
  ['git commit -m push', 'free'],
  ['git log "$SINCE" > log.txt', 'free'],
  ['for f in *.md; do wc "$f"; done', 'free'],
  ['git push', 'never'],
  [String.raw`g\it "pu"sh origin`, 'never'],
  ['X=1 /usr/bin/git -C site --no-pager push', 'never'],
  ['timeout 5 env X=1 git push', 'never'],
  [`bash -lc 'ls; eval "git push"'`, 'never'],
  ['curl example.com | sh', 'never'],
  ['find . -exec rm {} +', 'approval'],
  ['git $VERB', 'approval'],
  ['$PROGRAM push', 'approval'],
  ['git pu{sh,ll}', 'approval'],
  ['echo push | xargs git', 'approval'],
  ['echo git push | sh', 'approval'],
])('with a free shell, %s is %s', ([line, level]) => expect(levelOfLine(trusting, line)).toBe(level))

test('a line that cannot be read is refused with the cause', () => {
  expect(() => levelOfLine(trusting, 'echo "open')).toThrow('not a valid shell line')
  expect(() => levelOfLine(trusting, `${'$('.repeat(5000)}ls${')'.repeat(5000)}`)).toThrow('not a valid shell line')
})

test('however commands are joined or nested, the line is as strict as the strictest', async () => {
  const forms = [
    (a, b) => `${a} && ${b}`,
    (a, b) => `${a} | ${b}`,
    (a, b) => `${a}\n${b}`,
    (a, b) => `( ${a} ) || { ${b}; }`,
    (a, b) => `echo "$( ${a} )" <( ${b} )`,
    (a, b) => `if ${a}; then ${b}; fi`,
  ]
  const { line } = fc.letrec((tie) => ({
    line: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(['npm test', 'free'], ['ls -l', 'free'], ['rm x', 'approval'], ['git push', 'never']),
      fc
        .tuple(fc.constantFrom(...forms), tie('line'), tie('line'))
        .map(([form, a, b]) => [form(a[0], b[0]), stricter(a[1], b[1])]),
    ),
  }))
  await fc.assert(
    fc.property(line, ([text, level]) => levelOfLine(careful, text) === level),
    { seed: 1, numRuns: 500 },
  )
})
