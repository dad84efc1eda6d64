import { useSuspenseQuery } from '@tanstack/react-query'
import { RefreshCw } from 'lucide-react'
import { api, queryClient } from '../office/api.ts'
import { to } from '../shell/route.ts'
import { Button, LinkButton } from '../ui/Button.tsx'
import { Entry, PageHeading } from '../ui/Headings.tsx'
import { Scroller } from '../ui/Scroller.tsx'
import { Examination } from './Diagnosis.tsx'

export function DoctorScreen() {
  const examinations = useSuspenseQuery(api.doctor.list.queryOptions(undefined, { gcTime: 0 })).data
  return (
    <Scroller label="Doctor" className="px-10 pt-6.5 pb-10">
      <div className="max-w-2xl *:first:mb-6">
        <PageHeading title="Doctor" about="Tries what the office depends on. One model is enough to begin.">
          <LinkButton tone="quiet" href={to('settings')}>
            Back to Settings
          </LinkButton>
          <Button icon={RefreshCw} onClick={() => void queryClient.invalidateQueries(api.doctor.pathFilter())}>
            Look again
          </Button>
        </PageHeading>
        {[...Map.groupBy(examinations, ({ area }) => area)].map(([area, some]) => (
          <Entry key={area} name={area}>
            <div className="grid gap-3 py-1">
              {some.map(({ id, title }) => (
                <Examination key={id} id={id} title={title} />
              ))}
            </div>
          </Entry>
        ))}
      </div>
    </Scroller>
  )
}
