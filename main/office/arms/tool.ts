import { readAs } from '../files/access.ts'
import { defineTool, type Tool } from '../tools/tool.ts'
import type { Arm } from './arm.ts'

export function armTool(arm: Arm): Tool {
  return defineTool({
    name: arm.name,
    description: arm.description,
    input: arm.input,
    step: (input) => arm.step(input),
    async run(input, call) {
      const files = (arm.files?.(input) ?? []).map((path) => readAs(call, path))
      const result = await arm.work(input, files, call.office)
      return arm.finish ? arm.finish(result, input, call, undefined) : result
    },
  })
}
