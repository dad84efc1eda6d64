// Jobs of this office whose holder is far. Such a job has no run here: it waits, and its result is checked like any report.
import { mkdirSync, renameSync, rmSync, existsSync } from 'node:fs'
import { dirname, isAbsolute } from 'node:path'
import { holdBack } from '../breakers/breakers.ts'
import { breakChain } from '../breakers/chains.ts'
import { exhaustion } from '../budgets/caps.ts'
import { nextMidnight } from '../budgets/reserve.ts'
import { farFolder, isAddress } from '../files/access.ts'
import { endJob } from '../jobs/ending.ts'
import { getJob, jobTitle, type Job } from '../jobs/jobs.ts'
import { consumeEvents, eventsOf, openWait, settle } from '../jobs/waits.ts'
import type { Report } from '../letters/letter.ts'
import { letterOf, markDone, post } from '../letters/letters.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { checkSchema, statementOf } from '../overview/checks/checks.ts'
import { concludeJob } from '../overview/verify.ts'
import { takeParcel } from '../parcels/held.ts'
import type { Packing } from '../parcels/pack.ts'
import { messageOf } from '../refusal.ts'
import { titleOf } from '../roles/roles.ts'
import { settingsOf } from '../settings/settings.ts'
import { newId, now } from '../store/store.ts'
import type { BodyOf, Share } from './envelopes.ts'
import { NOTHING, setStanding, type FarJob } from './farJobs.ts'
import { findLink, isFar, linkTo, partsOf, type Link } from './links.ts'
import { callBack, enqueue } from './outbox.ts'
import { charge, eachOf, markOf, shareFor, spawnersDay } from './shares.ts'

/** Each takes half of what the chain has left, so a fourth would get too little to work with. */
const MOST_AWAY_PER_CHAIN = 3

const AWAY = `FROM farJobs JOIN jobs ON jobs.id = job WHERE way = 'out' AND standing != 'over'`

/** Sends off the queued jobs of far roles, and calls back those that were stopped or given to another. */
export function sweepDepartures(office: Office): void {
  const { store } = office
  for (const far of store.all<FarJob>(`SELECT farJobs.* ${AWAY} AND (state != 'waiting' OR role != party)`)) {
    const link = findLink(office, far.link)
    if (link) callBack(office, link, far.lane)
    // Only the owner gives a far job to another role, and that renews its share, as sending it back would.
    close(office, far, getJob(office, far.job).role === far.party ? far.share : NOTHING)
  }
  if (settingsOf(office).paused) return
  const queued = `SELECT jobs.id FROM roles CROSS JOIN jobs ON state = 'queued' AND role = roles.id WHERE roles.id LIKE '%@%' ORDER BY seq`
  for (const { id } of store.all<{ id: string }>(queued)) {
    const job = getJob(office, id)
    if (job.state === 'queued' && !holdBack(office, job, '')) tryDeparture(office, job)
  }
}

function tryDeparture(office: Office, job: Job): void {
  const link = linkTo(office, job.role)
  const fail = (reason: string): void => endJob(office, job.id, { state: 'failed', reason })
  if (job.kind !== 'work') return fail(`A role on ${link.id} takes only briefs and handovers.`)
  const withheld = !link.sameOwner && whyWithheld(office, job, link)
  if (withheld) return fail(withheld)
  const day = spawnersDay(office, job.role)
  const spent = day && exhaustion(day)
  if (spent) {
    const reason = `${spent} The job goes on tomorrow, or once you raise it.`
    office.store.update('jobs', job.id, { state: 'waiting', reason })
    return void openWait(office, job.id, 'budget', newId('hold'), nextMidnight())
  }
  const away = office.store.all<FarJob>(`SELECT farJobs.* ${AWAY} AND chain = ? ORDER BY farJobs.seq`, job.chain)
  if (away[0] && away.length >= MOST_AWAY_PER_CHAIN) {
    office.store.update('jobs', job.id, { state: 'waiting', reason: 'It waits for its share of the budget.' })
    return void openWait(office, job.id, 'far', away[0].lane)
  }
  const paths = (job.request.context ?? []).filter((one) => !isAddress(one))
  const author = job.parent ? getJob(office, job.parent) : job
  depart(office, job, paths.length > 0 ? { paths, job: job.id, role: author.role } : undefined)
}

/** Why a job may not leave for another owner's office unsigned, unless it is the owner who sends it, this time too. */
function whyWithheld(office: Office, job: Job, link: Link): string | undefined {
  const news = eventsOf(office, job.id).flatMap(({ event, consumed }) => (consumed ? [] : event))
  if (news.some(({ kind }) => kind === 'returned')) return undefined
  const why = `${link.id} is another owner's office, so only what you write or sign yourself goes there.`
  const review = news.findLast((event) => event.kind === 'review')
  if (review?.problems.length)
    return `${titleOf(office, review.by)} found: ${review.problems.join(' ')} ${why} You can send it back with a note.`
  // A trigger or a mail rule gives briefs in the owner's name, with contents that the owner has not seen.
  const letter = letterOf(office, job.id) as { sender: string; identity?: string | null } | undefined
  return letter?.sender === 'owner' && !letter.identity?.startsWith('brief:mail:') ? undefined : why
}

export function depart(office: Office, job: Job, packing: Packing | undefined): void {
  const link = linkTo(office, job.role)
  const share = shareFor(office, job)
  if (share.jobs < 1 || share.runs < 1)
    return breakChain(office, job.chain, 'The work had gone between offices until its bounds were used up.')
  const { context, checks = [], openPoints = [], project: _, paths: __, budgetUsd: ___, ...asked } = job.request
  const events = eventsOf(office, job.id)
  const notes = events.flatMap(({ event }) => {
    // A reviewer's words are a role's, which no other owner gets unsigned.
    if (event.kind === 'review' && link.sameOwner) return `An earlier result was sent back: ${event.problems.join(' ')}`
    return event.kind === 'returned' ? `An earlier result was sent back: ${event.note}` : []
  })
  const wanted = checks.flatMap((check) => (check.kind === 'file' ? check.paths : [])).filter((one) => !isAbsolute(one))
  const lane = newId('far')
  const body: BodyOf<'job'> = {
    kind: 'job',
    from: isFar(job.sender) ? 'office' : job.sender,
    to: partsOf(job.role).role,
    request: {
      ...asked,
      // Its own office does the review here, with the verdicts in hand.
      review: undefined,
      context: context?.filter(isAddress),
      openPoints: [...openPoints, ...notes, ...checks.map((check) => `Done when: ${statementOf(check)}`)],
    },
    descent: job.descent.slice(0, -1).map((role) => markOf(office, role)),
    share,
    wanted,
  }
  enqueue(office, link, lane, body, { packing })
  const far = { link: link.id, lane, job: job.id, way: 'out', party: job.role, share, wanted: [], standing: 'working' }
  office.store.insert('farJobs', far)
  charge(office, job.chain, share)
  consumeEvents(office, job.id, events.at(-1)?.seq ?? 0)
  office.store.update('jobs', job.id, { state: 'waiting', reason: `It is with ${link.id}.` })
  openWait(office, job.id, 'far', lane)
  const letter = letterOf(office, job.id)
  if (letter) markDone(office, letter)
  log(office, { actor: 'office', kind: 'link', text: `Sent to ${link.id}: ${jobTitle(job)}`, job: job.id })
}

/** With no word of what was used, all of the share stays spent. */
function close(office: Office, far: FarJob, used: Share = far.share): void {
  const kept = eachOf((bound) => Math.min(used[bound], far.share[bound]))
  charge(
    office,
    getJob(office, far.job).chain,
    eachOf((bound) => kept[bound] - far.share[bound]),
  )
  office.store.run('UPDATE farJobs SET share = ? WHERE link = ? AND lane = ?', kept, far.link, far.lane)
  setStanding(office, far, 'over')
  settle(office, 'far', far.lane, { kind: 'retry' })
}

/** The job, if it is still waiting for this trip. */
function waitingJob(office: Office, far: FarJob): Job | undefined {
  const job = getJob(office, far.job)
  return far.standing !== 'over' && job.state === 'waiting' && job.role === far.party ? job : undefined
}

/** `begun` says whether the other office may have worked on it. */
export function failDeparture(office: Office, far: FarJob, reason: string, begun: boolean): void {
  if (!waitingJob(office, far)) return
  endJob(office, far.job, { state: 'failed', reason })
  close(office, far, begun ? far.share : NOTHING)
}

export function takeStanding(office: Office, far: FarJob, { standing }: BodyOf<'standing'>): void {
  if (!waitingJob(office, far)) return
  setStanding(office, far, standing)
  const reason = standing === 'working' ? `It is with ${far.link}.` : `It waits for something on ${far.link}.`
  office.store.update('jobs', far.job, { reason })
}

export function takeResult(office: Office, link: Link, far: FarJob, result: BodyOf<'result'>): void {
  const job = waitingJob(office, far)
  if (link.sameOwner) recordFarSpend(office, getJob(office, far.job), far, result.used)
  if (!job) return close(office, far, result.used)
  // No longer waiting, so that the end of its wait does not send it off again.
  office.store.update('jobs', job.id, { state: 'checking', reason: null, wakeUps: job.wakeUps + 1 })
  close(office, far, result.used)
  const fail = (why: string): void =>
    endJob(office, job.id, { state: 'failed', reason: `${titleOf(office, job.role)} on ${link.id}: ${why}` })
  if (!result.done) return fail(result.text)
  const folder = farFolder(office, job)
  try {
    if (result.parcel) placeResults(takeParcel(office, link, result.parcel), folder)
    else rmSync(folder, { recursive: true, force: true })
  } catch (error) {
    return fail(`Its files did not arrive. ${messageOf(error)} It reported: ${result.text}`)
  }
  const body = office.secrets.redact({
    summary: result.text,
    claims: result.claims.map((claim) => checkableHere(claim, folder)),
    ...(result.parcel && { files: [folder] }),
  })
  const letter = post(office, { kind: 'report', sender: job.role, recipient: job.sender, job: job.id, body }).id
  office.store.update('jobs', job.id, { report: { ...body, letter } })
  concludeJob(office, getJob(office, job.id))
}

/** The move is outside the store, so an office that was killed after it finds it done. */
function placeResults(held: string, folder: string): void {
  if (!existsSync(held)) return
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(dirname(folder), { recursive: true })
  renameSync(held, folder)
}

/** Pages can be read from here, and so can files that came along. Any other check is about the other machine. */
function checkableHere(claim: BodyOf<'result'>['claims'][number], folder: string): Report['claims'][number] {
  const check = checkSchema.safeParse(claim.check).data
  const cameAlong = (path: string): boolean =>
    !isAbsolute(path) && !path.split(/[\\/]/).includes('..') && existsSync(`${folder}/${path}`)
  const here = check?.kind === 'file' ? check.paths.every(cameAlong) : check?.kind === 'url' || check?.kind === 'quote'
  if (here) return { text: claim.text, check }
  return { text: claim.text || (check ? statementOf(check) : 'A claim that only its own office can check') }
}

/** So that the job and its chain show what they cost. The day's budget that it counts against is the other office's. */
function recordFarSpend({ store }: Office, job: Job, far: FarJob, { usd, tokens }: Share): void {
  if (tokens === 0) return
  const counts = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, tokens, usd }
  const about = { run: far.lane, job: job.id, chain: job.chain, role: far.party, model: far.link }
  store.insert('usage', { ...about, ...counts, at: now() })
}
