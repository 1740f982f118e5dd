export { restartTurn } from './conversations/interrupt.ts';
export { agentFeature } from './handlers.ts';
export { runAgent } from './run.ts';
