/** What a script works with: the office's tools, and a line of its own among the run's steps. */
export interface Desk {
  use<Result = object>(tool: string, input: object): Promise<Result>
  say(text: string): Promise<void>
}
