import { useSuspenseQuery } from '@tanstack/react-query'
import { api, type Outputs } from '../office/api.ts'
import { useRoles } from '../office/useOffice.ts'
import { CheckField, TextField } from '../ui/Form.tsx'

export type Link = Outputs['links']['list'][number]
export type Offer = Link['offer']

export function useMachine() {
  return useSuspenseQuery(api.links.machine.queryOptions()).data
}

/** What the other office may reach here. */
export function OfferFields(props: { offer: Offer; sameOwner: boolean; onOffer: (offer: Offer) => void }) {
  const { offer, sameOwner } = props
  const { arms } = useMachine()
  const roles = useRoles().filter((role) => !role.machine)
  const change = (changes: Partial<Offer>) => props.onOffer({ ...offer, ...changes })
  const choice = (list: 'roles' | 'arms', id: string, label: string) => (
    <div key={id}>
      <CheckField
        label={label}
        checked={offer[list].includes(id)}
        onChecked={(on) => change({ [list]: [...offer[list].filter((one) => one !== id), ...(on ? [id] : [])] })}
      />
    </div>
  )
  return (
    <>
      <fieldset>
        <legend className="mb-2 text-small font-medium">Roles here that it may give work to</legend>
        <div className="grid grid-cols-2 gap-2">{roles.map(({ id, title }) => choice('roles', id, title))}</div>
        {roles.length === 0 && <p className="text-small text-ink-3">This office has no roles yet.</p>}
      </fieldset>
      {arms.length > 0 && (
        <fieldset>
          <legend className="mb-2 text-small font-medium">What this machine lends to its roles</legend>
          <div className="grid grid-cols-2 gap-2">{arms.map(({ name, title }) => choice('arms', name, title))}</div>
        </fieldset>
      )}
      <TextField
        required
        type="number"
        min={0}
        step="any"
        label="What its work may spend here in a day, in dollars"
        value={Number.isNaN(offer.dayUsd) ? '' : String(offer.dayUsd)}
        onValue={(value) => change({ dayUsd: Number.parseFloat(value) })}
      />
      {sameOwner ? (
        <CheckField
          label="Its roles may spawn roles here, within their own permission"
          checked={offer.spawn}
          onChecked={(spawn) => change({ spawn })}
        />
      ) : (
        <CheckField
          label="Reports go back without my signature. A role can then tell that office anything that it can read here."
          checked={offer.unsignedReports}
          onChecked={(unsignedReports) => change({ unsignedReports })}
        />
      )}
    </>
  )
}
