import type { spendMethods } from '#shared/api/spend.ts';
import type { Feature } from '../kernel/index.ts';
import { summariseSpend } from './spend.ts';

export { answeredSince, callModel, overBudget, slowedUntil, textOf } from './call.ts';
export { callActivity, watchCalls } from './silence.ts';
export { budgetToday } from './spend.ts';
export { askModel, type Question } from './structured.ts';
export {
  addResult,
  addUserTurn,
  type Exchange,
  runToolLoop,
  type Tool,
  type ToolDefinition,
  toolFrom,
} from './tool-loop.ts';

export const spendFeature: Feature<typeof spendMethods> = { handlers: { 'spend.summary': summariseSpend } };
