import { proposeTool, review } from '../approvals/tools.ts'
import type { Connector } from '../connections/connector.ts'
import { edit, read, search, write } from '../files/tools.ts'
import { askOwner, feedback, handover, message, report } from '../letters/tools.ts'
import { overviewTools } from '../overview/role/tools.ts'
import { remember } from '../memory/tools.ts'
import { fetchTool } from '../web/tools.ts'
import type { Tool } from './tool.ts'

/** In the order in which models see them, which must not vary, or their cache is lost. */
export function toolsWith(connectors: Connector[]): Tool[] {
  return [
    read,
    search,
    write,
    edit,
    remember,
    fetchTool,
    handover,
    message,
    feedback,
    askOwner,
    ...connectors.flatMap((connector) => connector.tools ?? []),
    proposeTool(connectors),
    review,
    report,
    ...overviewTools,
  ]
}
