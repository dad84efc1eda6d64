import type {
  Base64ImageSource,
  ImageBlockParam,
  ToolResultBlockParam,
  ToolUseBlockParam,
} from '@anthropic-ai/sdk/resources/messages'
import type { Picture } from '../../office/documents/tasks.ts'
import { ENDS_A_JOB } from '../../office/tools/tool.ts'
import type { ToolDefinition } from '../../office/tools/definitions.ts'
import { show, ToolError, useTool } from '../door.ts'

export function failedCall({ id }: ToolUseBlockParam, why: string): ToolResultBlockParam {
  return { type: 'tool_result', tool_use_id: id, content: why, is_error: true }
}

function imageBlock({ mimeType, data }: Picture): ImageBlockParam {
  return { type: 'image', source: { type: 'base64', media_type: mimeType as Base64ImageSource['media_type'], data } }
}

/**
 * Reads and subagents run side by side; a call that changes something waits for those before it. The run ends once the
 * job has its result or waits for something, which saves asking the model just to hear it say so.
 */
export async function useTools(
  calls: ToolUseBlockParam[],
  tools: ToolDefinition[],
): Promise<{ results: ToolResultBlockParam[]; next: 'end' | 'may end' | 'go on' }> {
  let [finished, waits, failed] = [false, false, false]
  const use = async (call: ToolUseBlockParam): Promise<ToolResultBlockParam> => {
    show(`\n→ ${call.name} ${JSON.stringify(call.input).slice(0, 200)}\n`)
    const last = ENDS_A_JOB.has(call.name)
    if (last && failed)
      return failedCall(call, 'Not done, because an earlier call in this turn failed. See to that first.')
    try {
      const { images, ...result } = await useTool<{ images?: Picture[] }>(call.name, call.input)
      finished ||= last
      waits ||= 'next' in result
      const text = JSON.stringify(result)
      const content = images ? [{ type: 'text' as const, text }, ...images.map(imageBlock)] : text
      return { type: 'tool_result', tool_use_id: call.id, content }
    } catch (error) {
      if (!(error instanceof ToolError)) throw error
      show(`  ${error.message}\n`)
      failed = true
      return failedCall(call, error.message)
    }
  }
  const results: Promise<ToolResultBlockParam>[] = []
  for (const call of calls) {
    const sideBySide =
      call.name === 'delegate' || tools.find((tool) => tool.name === call.name)?.annotations.readOnlyHint
    if (!sideBySide) await Promise.all(results)
    results.push(use(call))
    if (!sideBySide) await results.at(-1)
  }
  return {
    results: await Promise.all(results),
    next: finished || (waits && !failed) ? 'end' : waits ? 'may end' : 'go on',
  }
}
