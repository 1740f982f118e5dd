export { restartTurn } from './conversations/interrupt.ts';
export { agentFeature } from './handlers.ts';
export { answerApproval, listApprovals } from './outside/approvals.ts';
export { runAgent } from './run.ts';
export { toolsNamed } from './tools/index.ts';
export { type AgentTool, defineTool } from './tools/tool.ts';
export { nothingGathered } from './turn.ts';
export { mendVersions } from './versions.ts';
