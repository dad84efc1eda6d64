import { settle } from '../jobs/waits.ts'
import { log } from '../log/log.ts'
import type { Office } from '../office.ts'
import { Refusal } from '../refusal.ts'
import { titleOf } from '../roles/roles.ts'
import { headline } from '../wording.ts'
import type { Letter } from './letter.ts'
import { markDone } from './letters.ts'

type QuestionLetter = Letter & { kind: 'question'; job: string }

export interface Question {
  id: string
  job: string
  role: string
  roleTitle: string
  question: string
  options: string[]
  at: string
}

const OPEN = `SELECT letters.* FROM waits JOIN letters ON letters.id = waits.subject WHERE waits.kind = 'answer' AND open = 1`

export function openQuestions(office: Office): Question[] {
  return office.store.all<QuestionLetter>(`${OPEN} ORDER BY letters.seq`).map(({ id, job, sender, body, at }) => ({
    id,
    job,
    role: sender,
    roleTitle: titleOf(office, sender),
    question: body.question,
    options: body.options ?? [],
    at,
  }))
}

export function answerQuestion(office: Office, id: string, answer: string): void {
  const letter = office.store.get<QuestionLetter>(`${OPEN} AND subject = ?`, id)
  if (!letter) throw new Refusal(`No question ${id} is waiting. It may have been answered, or its job may have ended.`)
  office.store.transaction(() => {
    office.store.update('letters', id, { body: { ...letter.body, answer } })
    markDone(office, letter)
    const text = `Answered ${titleOf(office, letter.sender)}: ${headline(answer)}`
    log(office, {
      actor: 'owner',
      kind: 'answer',
      text,
      job: letter.job,
      detail: { question: letter.body.question, answer },
    })
    settle(office, 'answer', id, { kind: 'answer', question: letter.body.question, answer })
  })
}
