import type { chatModelMethods } from '#shared/api/providers.ts';
import type { spendMethods } from '#shared/api/spend.ts';
import type { Feature } from '../kernel/index.ts';
import { describeChatModel } from './chat-model.ts';
import { chooseModel } from './choice.ts';
import { summariseSpend } from './spend.ts';

export { answeredSince, callModel, overBudget, slowedUntil, textOf } from './call.ts';
export { cardOf, chooseModel, modelOf } from './choice.ts';
export { hidesLocalImportsFrom, readingIn } from './consent.ts';
export { estimatePrompt } from './estimate.ts';
export { assertMayShare, hidesPrivateFrom, isKeptFrom, isKeptFromChat } from './private.ts';
export { callActivity, watchCalls } from './silence.ts';
export { withinBudget } from './spend.ts';
export { askModel, type Question } from './structured.ts';
export {
  addResult,
  addUserTurn,
  callsWithoutResult,
  type Exchange,
  hasOpenWebCall,
  runToolLoop,
  type Tool,
  type ToolDefinition,
  toolFrom,
} from './tool-loop.ts';

export const modelsFeature: Feature<typeof spendMethods & typeof chatModelMethods> = {
  handlers: {
    'spend.summary': summariseSpend,
    'chatModel.get': describeChatModel,
    'chatModel.choose'(ctx, { threadId, model }) {
      chooseModel(ctx, threadId, model);
      return null;
    },
  },
};
