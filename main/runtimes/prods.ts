import { ENDS_A_JOB } from '../office/tools/tool.ts'

/** How often in a row a model is prodded after a turn that got nothing done. */
export const MOST_PRODS = 2

export function prodToFinish(tools: { name: string }[]): string {
  const lastTool = tools.find((tool) => ENDS_A_JOB.has(tool.name))?.name
  return `Nobody reads replies. Carry on with your tools, or finish by calling ${lastTool}.`
}

export function stoppedWithoutReport(lastWords: string): string {
  if (/<tool_call>|"name":\s*"\w+",\s*"(?:arguments|parameters)"/.test(lastWords))
    return 'The model wrote its tool calls as text, so nothing was done. Choose a larger model, made for calling tools.'
  return `The model stopped without a report. Its last words: ${lastWords.slice(0, 500)}`
}
