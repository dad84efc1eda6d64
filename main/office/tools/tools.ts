import { proposeTool, review } from '../approvals/tools.ts'
import type { Arm } from '../arms/arm.ts'
import { armTool } from '../arms/tool.ts'
import type { Connector } from '../connections/connector.ts'
import { editSheet, makePdf } from '../documents/tools.ts'
import { edit, read, search, write } from '../files/tools.ts'
import { downloadTool, suggestTool } from '../forecasts/tools.ts'
import { handover, withdraw } from '../jobs/handovers.ts'
import { waitFor } from '../jobs/waitFor.ts'
import { askOwner, feedback, message, report } from '../letters/tools.ts'
import { finding } from '../observers/tools.ts'
import { overviewTools } from '../overview/role/tools.ts'
import { remember } from '../memory/tools.ts'
import { spawn } from '../spawning/tool.ts'
import { shell } from '../shell/tools.ts'
import { fetchTool, webSearch } from '../web/tools.ts'
import { delegate, nextTaskTool, team } from '../subagents/tools.ts'
import { webhook } from '../webhooks/tool.ts'
import type { Tool } from './tool.ts'

/** In the order in which models see them, which must not vary, or their cache is lost. */
export function toolsWith(connectors: Connector[], arms: Arm[]): Tool[] {
  return [
    read,
    search,
    write,
    edit,
    editSheet,
    makePdf,
    remember,
    shell,
    fetchTool,
    webSearch,
    delegate,
    team,
    nextTaskTool,
    handover,
    withdraw,
    spawn,
    finding,
    message,
    feedback,
    askOwner,
    waitFor,
    webhook,
    ...arms.map(armTool),
    downloadTool,
    suggestTool,
    ...connectors.flatMap((connector) => connector.tools ?? []),
    proposeTool(connectors),
    review,
    report,
    ...overviewTools,
  ]
}
