import type { standingMethods } from '#shared/api/standing.ts';
import { addInstructionLines, dropInstructions, scopesWithInstructions } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { revisionsFor } from '../review/index.ts';
import { maskAndTell } from '../secrets/index.ts';
import { projectInstructions, standingMemory } from './memory.ts';
import { requestBehind } from './sent.ts';

export { recentConversations, unconfirmed } from './lately.ts';
export { standingMemory } from './memory.ts';
export { keepRequest } from './sent.ts';

function setInstructions(
  ctx: Context,
  { scope, text: typed }: { scope: string; text: string },
): { scope: string; text: string } {
  const text = maskAndTell(ctx, typed).trim();
  return ctx.store.transaction(() => {
    dropInstructions(ctx, scope);
    if (text !== '') addInstructionLines(ctx, scope, text.split(/\r?\n/));
    return { scope, text: projectInstructions(ctx, scope) };
  });
}

export const standingFeature: Feature<typeof standingMethods> = {
  handlers: {
    'memory.standing'(ctx, _, { audience, signal }) {
      const window = ctx.models.languageModel()?.describe('chat').contextTokens ?? Infinity;
      return standingMemory(ctx, { ...audience, kind: 'chat' }, window, signal);
    },
    'memory.revisions': revisionsFor,
    'instructions.list': (ctx) =>
      scopesWithInstructions(ctx).map((scope) => ({ scope, text: projectInstructions(ctx, scope) })),
    'instructions.set': setInstructions,
    'chat.sent': (ctx, { id }) => requestBehind(ctx, id),
  },
};
