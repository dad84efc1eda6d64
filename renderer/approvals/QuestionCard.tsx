import { Answer } from '../inbox/Answer.tsx'
import type { Question } from '../office/views.ts'
import { to } from '../shell/route.ts'
import { PageHeading } from '../ui/Headings.tsx'
import { ActionBar } from '../ui/Queue.tsx'
import { Scroller } from '../ui/Scroller.tsx'
import { moment } from '../ui/time.ts'

export function QuestionCard({ question }: { question: Question }) {
  const { role, roleTitle, job, at } = question
  return (
    <div className="flex min-w-0 grow flex-col">
      <Scroller label="The question" className="px-8 pt-6.5 pb-8">
        <PageHeading
          title={`${roleTitle} has a question`}
          about={`Asked ${moment(at)}. Its job waits for your answer.`}
        />
        <p className="sheet mt-6 max-w-2xl p-8 font-serif text-letter whitespace-pre-wrap">{question.question}</p>
        <a className="link mt-4 inline-block text-small" href={to('team', role, job)}>
          Open the job
        </a>
      </Scroller>
      <ActionBar>
        <Answer large question={question} />
      </ActionBar>
    </div>
  )
}
