// A repository, a colleague's clone of it, and a host that serves its main branch.
import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { scratchFolder } from './office.ts'
import { webServer } from './servers.ts'

export function git(cwd, ...args) {
  const options = { cwd, env: { PATH: process.env.PATH }, stdio: 'pipe', encoding: 'utf8' }
  return execFileSync('git', ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', ...args], options).trim()
}

export function commit(repo, message, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(repo, name)), { recursive: true })
    if (content === null) rmSync(join(repo, name))
    else writeFileSync(join(repo, name), content)
  }
  git(repo, 'add', '--all')
  git(repo, 'commit', '-m', message)
  return git(repo, 'rev-parse', 'HEAD')
}

export async function gitSite(files) {
  const outside = scratchFolder()
  const [origin, theirs] = [join(outside, 'origin.git'), join(outside, 'theirs')]
  git(outside, 'init', '--bare', '-b', 'main', origin)
  git(outside, 'clone', origin, theirs)
  const push = (changes) => {
    if (git(origin, 'branch')) git(theirs, 'pull', 'origin', 'main')
    commit(theirs, 'Change the site', changes)
    git(theirs, 'push', 'origin', 'HEAD:main')
  }
  push(files)
  const names = () => git(origin, 'ls-tree', '-r', '-z', '--name-only', 'main').split('\0').filter(Boolean)
  const show = (name) => git(origin, 'show', `main:${name}`)
  const { url } = await webServer(({ url: path }, response) =>
    names().includes(path.slice(1))
      ? response.setHeader('content-type', 'text/html').end(show(path.slice(1)))
      : response.writeHead(404).end(),
  )
  return { url, origin, theirs, push, names, show }
}
