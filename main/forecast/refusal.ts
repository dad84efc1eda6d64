import { limits } from './request.ts'

/** A request that cannot be met as it stands. Its message names the cause and the way out, for the owner or a role. */
export class ForecastRefusal extends Error {
  override name = 'ForecastRefusal'
}

export const tooManyCells = () =>
  new ForecastRefusal(
    `The table has more than ${limits.rows.toLocaleString('en')} rows or ${limits.cells.toLocaleString('en')} cells. ` +
      'Keep only the recent rows.',
  )
