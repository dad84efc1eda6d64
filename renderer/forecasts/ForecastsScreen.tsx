import { useMutation, useSuspenseQuery } from '@tanstack/react-query'
import { ChartLine, ChevronDown, Download, Ellipsis, FileUp } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { linksTo } from '../brief/writing.ts'
import { api, client, inForm } from '../office/api.ts'
import { go } from '../shell/route.ts'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { Empty } from '../ui/Empty.tsx'
import { FileDrop } from '../ui/FileDrop.tsx'
import { chooseFiles, saveBytes } from '../ui/files.ts'
import { PageHeading } from '../ui/Headings.tsx'
import { Menu } from '../ui/Menu.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Scroller } from '../ui/Scroller.tsx'
import { Catalogue } from './Catalogue.tsx'
import { ForecastView } from './ForecastView.tsx'
import { ReadingDialog, type Order } from './ReadingDialog.tsx'
import { Timesfm } from './Timesfm.tsx'
import { headline, steps } from './wording.ts'

const FIRST_HORIZON = 12
const HORIZONS = [4, 12, 24, 48]

export function ForecastsScreen({ id }: { id: string | undefined }) {
  const latest = useSuspenseQuery(api.forecasts.list.queryOptions()).data
  // The address names a series, whose newest forecast is shown, or else the one forecast behind a suggestion.
  const shown = id?.startsWith('of-')
    ? (latest.find(({ line }) => `of-${line}` === id) ?? latest[0])?.id
    : (id ?? latest[0]?.id)
  const [asking, setAsking] = useState<Order>()
  const make = useMutation(
    api.forecasts.make.mutationOptions({
      ...inForm,
      onError: (_, order) => setAsking(order),
      onSuccess(made) {
        setAsking(undefined)
        const wanted = latest.find((one) => one.id === shown)?.line
        go('forecasts', `of-${(made.find(({ line }) => line === wanted) ?? made[0])?.line}`)
      },
    }),
  )
  const take = useMutation({
    mutationFn: (files: File[]) => linksTo(files.slice(0, 1)),
    onSuccess: ([file]) => file && make.mutate({ file, horizon: FIRST_HORIZON }),
  })
  const busy = (take.isPending || make.isPending) && (
    <Notice tone="accent" className="mt-4">
      Working out the forecast…
    </Notice>
  )
  const choose = () => chooseFiles('.csv,.tsv,.txt,.xlsx,.json', take.mutate)
  return (
    <FileDrop hint="Drop to forecast" onDrop={(items) => take.mutate(items.flatMap((item) => item.getAsFile() ?? []))}>
      <Scroller label="Forecasts" className="px-10 pt-6.5 pb-10 max-xl:px-6">
        {shown ? (
          <Shown
            id={shown}
            busy={busy}
            choose={choose}
            make={make.mutate}
            ask={(order) => {
              make.reset()
              setAsking(order)
            }}
          />
        ) : (
          <>
            <PageHeading title="Forecasts" />
            {busy}
            <div className="card mt-6 grid justify-items-center pb-8">
              <Empty
                icon={ChartLine}
                title="Drop a file of figures here"
                action={
                  <Button tone="filled" onClick={choose}>
                    Choose a file
                  </Button>
                }
              >
                Sales, orders or prices with their dates, as CSV, Excel or JSON.
              </Empty>
              <Timesfm />
            </div>
          </>
        )}
        <Catalogue />
      </Scroller>
      {asking && (
        <ReadingDialog order={asking} request={make} submit={make.mutate} onClose={() => setAsking(undefined)} />
      )}
    </FileDrop>
  )
}

function Shown(props: {
  id: string
  busy: ReactNode
  choose: () => void
  make: (order: Order) => void
  ask: (order: Order) => void
}) {
  const { id } = props
  const latest = useSuspenseQuery(api.forecasts.list.queryOptions()).data
  const forecast = useSuspenseQuery(api.forecasts.get.queryOptions({ id })).data
  const { name, series, file, asked, maker } = forecast
  const [removing, setRemoving] = useState(false)
  const remove = useMutation(
    api.forecasts.remove.mutationOptions({ ...inForm, onSuccess: () => (setRemoving(false), go('forecasts')) }),
  )
  const save = useMutation({
    mutationFn: () => client.forecasts.csv.query({ id }),
    onSuccess: (csv) => saveBytes(`${name} forecast.csv`, csv),
  })
  const opens = (text: string) => (
    <Button>
      <span className="max-w-48 truncate">{text}</span>
      <ChevronDown className="size-3.5" />
    </Button>
  )
  return (
    <>
      <PageHeading title="Forecasts">
        {(latest.length > 1 || !forecast.latest) && (
          <Menu
            items={latest.map((one) => ({
              key: one.id,
              name: `${one.name} (${one.file})`,
              choose: () => go('forecasts', `of-${one.line}`),
            }))}
          >
            {opens(name)}
          </Menu>
        )}
        {maker === 'owner' && (
          <Menu
            items={[
              ...HORIZONS.map((horizon) => ({
                key: String(horizon),
                name: `Next ${steps(horizon, series.step)}`,
                choose: () => props.make({ ...asked, file, horizon }),
              })),
              { key: 'other', name: 'Other settings…', choose: () => props.ask({ ...asked, file }) },
            ]}
          >
            {opens(`Next ${steps(asked.horizon, series.step)}`)}
          </Menu>
        )}
        <Button icon={Download} onClick={() => save.mutate()}>
          Export CSV
        </Button>
        <Button icon={FileUp} onClick={props.choose}>
          Forecast a file
        </Button>
        <Menu items={[{ key: 'remove', name: 'Remove this series', choose: () => setRemoving(true) }]}>
          <Button tone="quiet" icon={Ellipsis} aria-label="More" />
        </Menu>
      </PageHeading>
      <p className="mt-1 font-serif text-letter text-ink-2">{headline(series)}</p>
      {!forecast.latest && (
        <Notice tone="neutral" className="mt-4">
          This is an earlier forecast, shown with the figures that have come since.
        </Notice>
      )}
      {props.busy}
      <ForecastView forecast={forecast} />
      {removing && (
        <FormDialog
          danger
          title={`Remove the forecasts of ${name}?`}
          about="Their scores, and the suggestions that rest on them, go too. The file stays."
          action="Remove them"
          request={remove}
          submit={() => remove.mutate({ id })}
          onClose={() => setRemoving(false)}
        />
      )}
    </>
  )
}
