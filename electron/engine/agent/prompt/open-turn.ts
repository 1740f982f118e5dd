import { LIMITS } from '#shared/limits.ts';
import type { Block } from '#shared/memory.ts';
import { clipToTokens, type Context, estimateTokens, type Run, section } from '../../kernel/index.ts';
import { coreBlocks } from '../../memory/index.ts';
import type { ModelInfo } from '../../ports/language-model.ts';
import { recallContext } from '../../recall/index.ts';
import { toolNamesFor, WEB } from '../tools/index.ts';
import { nothingGathered, type Turn } from '../turn.ts';
import { shareWindow } from './budget.ts';
import { historyOf, spoken } from './history.ts';
import { systemPrompt } from './instructions.ts';
import { situation } from './situation.ts';

const CUE_TOKENS = LIMITS.cueChars / 40;

export function cueOf(asked: readonly Block[]): string {
  return clipToTokens(asked.map((message) => message.text).join('\n'), CUE_TOKENS);
}

/** Builds a turn's prompt from the store: instructions and core, the history, then recalled memory and the new messages. */
export async function openTurn(
  ctx: Context,
  { thread, signal }: Run,
  asked: readonly Block[],
  model: ModelInfo,
): Promise<Turn> {
  const core = coreBlocks(ctx, thread.scope);
  const system = systemPrompt(thread, core);
  const budget = shareWindow(model.contextTokens, estimateTokens(system), ctx.settings.get().contextTokens);
  const history = historyOf(ctx, thread.id, asked, budget.history);
  const cue = cueOf(asked);
  const recalled = await recallContext(ctx, {
    cue,
    recentTurns: history.recentTurns,
    scope: thread.scope ?? undefined,
    budget: budget.recalled,
    exclude: (block) =>
      asked.some(({ text }) => text === block.text || (block.origin === 'fork' && text.endsWith(block.text))) ||
      (block.threadId === thread.id && (block.position ?? 0) >= history.firstPosition),
    signal,
  });
  const context = section('context', [...situation(ctx, thread, budget.situation), recalled.text].filter(Boolean));
  const texts = [context, ...asked.map((message) => spoken(message, budget.newest / asked.length))];
  const tools = toolNamesFor(ctx, thread);
  return {
    ...nothingGathered(asked.map((message) => message.id)),
    givenIds: [...core, ...recalled.hits].map((given) => given.id),
    lexicalOnly: recalled.lexicalOnly,
    system,
    tools,
    web: model.web && tools.includes(WEB),
    messages: [...history.messages, { role: 'user', content: texts.map((text) => ({ type: 'text', text })) }],
    results: [],
    modelCalls: 0,
    broadcasts: 0,
    setbacks: 0,
  };
}
