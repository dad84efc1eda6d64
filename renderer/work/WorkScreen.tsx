import { useDeferredValue } from 'react'
import { go } from '../shell/route.ts'
import { PageHeading } from '../ui/Headings.tsx'
import { Tabs } from '../ui/Tabs.tsx'
import { Chains } from './Chains.tsx'
import { SpendReport } from './SpendReport.tsx'
import { Templates } from './Templates.tsx'
import { Triggers } from './Triggers.tsx'

const tabs = [{ name: 'Jobs' }, { name: 'Triggers' }, { name: 'Templates' }, { name: 'Spending' }] as const

/** `id` is a tab's name, or a job. */
export function WorkScreen({ id }: { id: string | undefined }) {
  const named = tabs.find(({ name }) => name.toLowerCase() === id)?.name
  const tab = useDeferredValue(named ?? 'Jobs')
  return (
    <div className="flex min-w-0 grow flex-col">
      <div className="px-6 pt-6.5">
        <PageHeading title="Work" />
      </div>
      <Tabs
        label="Work"
        tabs={tabs}
        chosen={tab}
        onChoose={(name) => (name === 'Jobs' ? go('work') : go('work', name.toLowerCase()))}
        inset="mt-2 px-6"
      >
        {tab === 'Jobs' && <Chains id={named ? undefined : id} />}
        {tab === 'Triggers' && <Triggers />}
        {tab === 'Templates' && <Templates />}
        {tab === 'Spending' && <SpendReport />}
      </Tabs>
    </div>
  )
}
