import type { Block } from '#shared/memory.ts';
import { namedDay } from '#shared/time.ts';
import { BOOKKEEPING, findBlock } from '../data/index.ts';
import { clipToTokens, type Context, element, estimateTokens, type Run } from '../kernel/index.ts';
import { askModel, type Question } from '../models/index.ts';

/** What a level supplies: how to ask about some children, and whether the parents are stored or proposed. */
export interface Step<Reply> {
  /** Every block whose words are in the prompt. */
  children: readonly Block[];
  question: Omit<Question<Reply>, 'role'>;
  /** Does any slow checking, and gives the write that keeps the parents. */
  keep(reply: Reply, madeBy: string): Promise<() => void> | (() => void);
}

/**
 * Children → parents, at every depth: messages and episodes to episodes, an episode to knowledge, knowledge to core.
 * It writes all or nothing, so a caller goes on by looking again at what the store says is left.
 */
export async function consolidate<Reply>(ctx: Context, run: Run, step: Step<Reply>): Promise<void> {
  const ids = step.children.map((child) => child.id);
  const question = { role: 'consolidation', effort: 'low', ...step.question } as const;
  const { value, model } = await askModel(ctx, question, { ...run, sends: ids });
  const write = await step.keep(value, model);
  run.commit(() => {
    // A child that was forgotten, or left for another version, while the model worked must not live on in a parent.
    if (step.children.every(({ id, position }) => findBlock(ctx, BOOKKEEPING, id)?.position === position)) write();
  });
}

export function hasModel(ctx: Context): boolean {
  return ctx.models.languageModel() !== null;
}

/** However large the window: past this a cheap model skims, and a failed call wastes too much. */
const MOST_PROMPT_TOKENS = 48_000;
const MOST_REPLY_TOKENS = 6000;
const LEAST_PROMPT_TOKENS = 200;
/** Our count of tokens is an estimate, and a tokeniser may find a third more. */
const SAFE_SHARE = 0.75;

export interface Room {
  prompt: number;
  reply: number;
}

/** The tokens that one call may use, beside its instructions. */
export function roomFor(ctx: Context, system: string): Room {
  const window = ctx.models.languageModel()?.describe('consolidation').contextTokens ?? Infinity;
  const reply = Math.min(MOST_REPLY_TOKENS, Math.floor(window / 4));
  const left = Math.floor((window - reply) * SAFE_SHARE) - estimateTokens(system);
  return { prompt: Math.max(LEAST_PROMPT_TOKENS, Math.min(MOST_PROMPT_TOKENS, left)), reply };
}

/** Who spoke comes from stored fields, so nothing in the text can pass for someone else. */
export function showMessage(message: Block, text: string, tokens: number, key?: string): string {
  // The speaker's own calendar is the one that "yesterday" counts from.
  const on = namedDay(message.createdAt, message.utcOffset);
  const attributes = { key, from: message.role, name: message.speaker, on };
  return element('message', attributes, clipToTokens(text, tokens));
}
