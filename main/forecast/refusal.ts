/** A request that cannot be met as it stands. Its message names the cause and the way out, for the owner or a role. */
export class ForecastRefusal extends Error {
  override name = 'ForecastRefusal'
}
