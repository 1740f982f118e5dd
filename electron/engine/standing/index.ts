import type { standingMethods } from '#shared/api/standing.ts';
import {
  addInstructionLines,
  callerIn,
  dropInstructions,
  knownScopes,
  scopesWithInstructions,
  THE_USER,
} from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { revisionsFor } from '../review/index.ts';
import { maskAndTell } from '../secrets/index.ts';
import { fold } from '../text/index.ts';
import { projectInstructions, standingMemory } from './memory.ts';
import { requestBehind } from './sent.ts';

export { recentConversations, unconfirmed } from './lately.ts';
export { standingMemory } from './memory.ts';
export { keepRequest } from './sent.ts';

/** The project's name as it is written already, whatever its case. */
function spelling(ctx: Context, name: string): string {
  const known = [...scopesWithInstructions(ctx), ...knownScopes(ctx, THE_USER)];
  return known.includes(name) ? name : (known.find((scope) => fold(scope) === fold(name)) ?? name);
}

function setInstructions(ctx: Context, input: { scope: string; text: string }): { scope: string; text: string } {
  const text = maskAndTell(ctx, input.text).trim();
  return ctx.store.transaction(() => {
    const scope = spelling(ctx, input.scope);
    dropInstructions(ctx, scope);
    if (text !== '') addInstructionLines(ctx, scope, text.split(/\r?\n/));
    return { scope, text: projectInstructions(ctx, scope) };
  });
}

export const standingFeature: Feature<typeof standingMethods> = {
  handlers: {
    'memory.standing'(ctx, { scope }, { signal }) {
      const window = ctx.models.languageModel()?.describe('chat').contextTokens ?? Infinity;
      return standingMemory(ctx, callerIn('agent', scope), window, signal);
    },
    'memory.revisions': revisionsFor,
    'instructions.list': (ctx) =>
      scopesWithInstructions(ctx).map((scope) => ({ scope, text: projectInstructions(ctx, scope) })),
    'instructions.set': setInstructions,
    'chat.sent': (ctx, { id }) => requestBehind(ctx, id),
  },
};
