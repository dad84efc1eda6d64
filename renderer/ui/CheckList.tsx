/** Several of a list, each with a line about it. */
export function CheckList(props: {
  legend: string
  choices: readonly { id: string; name: string; about?: string | undefined }[]
  chosen: string[]
  onChosen: (ids: string[]) => void
}) {
  const { chosen, onChosen } = props
  return (
    <fieldset className="min-w-0 space-y-2 text-small">
      <legend className="font-medium">{props.legend}</legend>
      {props.choices.map(({ id, name, about }) => (
        <label key={id} className="flex gap-2">
          <input
            type="checkbox"
            className="mt-px"
            checked={chosen.includes(id)}
            onChange={({ target }) => onChosen(target.checked ? [...chosen, id] : chosen.filter((one) => one !== id))}
          />
          <span className="min-w-0">
            {name}
            {about && <span className="line-clamp-2 text-ink-3">{about}</span>}
          </span>
        </label>
      ))}
    </fieldset>
  )
}
