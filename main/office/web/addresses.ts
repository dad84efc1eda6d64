import { existsSync, readFileSync } from 'node:fs'
import { isAddress } from '../files/access.ts'
import { getJob } from '../jobs/jobs.ts'
import { findLink, isFar, partsOf } from '../links/links.ts'
import { isNamed, levelOf, matches, patternsAt, stricter, type Level } from '../permissions/permissions.ts'
import { Refusal } from '../refusal.ts'
import type { Actor } from '../tools/tool.ts'

export function parseAddress(text: string, base?: URL): URL {
  const url = URL.parse(text, base)
  if (!url || !isAddress(url.href))
    throw new Refusal(`${text} is not a web address. Give one that begins with https://.`)
  if (url.username || url.password) throw new Refusal('An address may not hold a user name or a password.')
  url.hash = ''
  return url
}

/** The spellings by which a rule may name an address's site. */
export function siteSubjects({ hostname, port, protocol }: URL): string[] {
  const host = hostname.replace(/\.$/, '')
  const names = [...new Set([host, host.replace(/^www\./, '')])]
  const withPort = names.map((name) => `${name}:${port || (protocol === 'https:' ? 443 : 80)}`)
  return port ? [...withPort, ...names] : [...names, ...withPort]
}

function addressesIn(texts: string[]): URL[] {
  return texts
    .flatMap((text) => text.match(/https?:\/\/[^\s"'<>“”]*[^\s"'<>“”.,;:!?)]/gi) ?? [])
    .flatMap((one) => URL.parse(one) ?? [])
}

/** A trigger's job may continue another brief's chain. Then the trigger's own sources count, if it names any. */
function namedSources({ office, job }: Actor): string[] {
  return job.request.sources?.length ? job.request.sources : (getJob(office, job.chain).request.sources ?? [])
}

/** The sites that the job's brief names as its sources. */
export function sourcesOf(actor: Actor): string[] {
  return namedSources(actor).flatMap(
    (source) => URL.parse(isAddress(source) ? source : `https://${source}`)?.host ?? [],
  )
}

/**
 * An address can carry data out. So only these are free: sites that the role or the brief lists, addresses that the
 * owner wrote in the brief, and addresses that the chain has already fetched.
 */
export function addressLevel({ office, role, job }: Actor, url: URL): Level {
  const subjects = siteSubjects(url)
  const { request, sender } = getJob(office, job.chain)
  const { goal, format = '', context = [], checks = [] } = request
  const sources = namedSources({ office, role, job })
  // A check may name a thousand addresses, so the brief is searched only where it can matter.
  const listed = levelOf({ permissions: role.permissions }, { ability: 'fetch', subjects, otherwise: 'approval' })
  if (listed !== 'approval' && sources.length === 0) return listed
  // A chain may begin with what a role of another office wrote.
  const ownersOwn =
    !isFar(sender) || (partsOf(sender).role === 'owner' && findLink(office, partsOf(sender).machine)?.sameOwner)
  const inSources = sourcesOf({ office, role, job }).some((site) => subjects.includes(site))
  const known =
    addressesIn(ownersOwn ? [goal, format, ...context, JSON.stringify(checks)] : []).some(
      (owners) => owners.href.split('#')[0] === url.href,
    ) || office.store.number('SELECT count(*) FROM fetched WHERE chain = ? AND url = ?', job.chain, url.href) > 0
  const level = levelOf(
    { permissions: role.permissions },
    { ability: 'fetch', subjects, otherwise: known || inSources ? 'free' : 'approval' },
  )
  return sources.length > 0 && !inSources && !known ? stricter(level, 'approval') : level
}

/** An address on this machine or its network is reachable only if the personnel file names it outright, and the owner door never. */
export function mayBePrivate({ office, role }: Actor, url: URL): boolean {
  return isNamed(role, 'fetch', siteSubjects(url)) && !hasOwnerDoorsPort(office, url)
}

export function hasOwnerDoorsPort({ folder }: Actor['office'], url: URL): boolean {
  return (
    existsSync(folder.door) &&
    (JSON.parse(readFileSync(folder.door, 'utf8')) as { port: number }).port === Number(url.port)
  )
}

/** A program can send as well as read, so it gets the sites that the owner listed: not the open web, nor a site allowed from a card. */
export function reachOfPrograms(actor: Actor, url: URL): 'no' | 'public' | 'any' {
  const listed = patternsAt(actor.role, 'free', 'fetch').some(
    (pattern) => !pattern.endsWith('*') && siteSubjects(url).some((site) => matches(pattern, site)),
  )
  if (!listed || addressLevel(actor, url) !== 'free') return 'no'
  return mayBePrivate(actor, url) ? 'any' : 'public'
}

export function rememberFetched({ office, job }: Actor, url: URL): void {
  office.store.run('INSERT OR IGNORE INTO fetched (chain, url) VALUES (?, ?)', job.chain, url.href)
}
