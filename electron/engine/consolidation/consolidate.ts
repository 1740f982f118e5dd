import { type Block, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import type { Context, Run } from '../kernel/index.ts';
import { findBlocks } from '../memory/index.ts';
import { askModel, type Question } from '../spend/index.ts';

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
  const { value, model } = await askModel(ctx, { role: 'consolidation', effort: 'low', ...step.question }, run);
  const write = await step.keep(value, model);
  const ids = step.children.map((child) => child.id);
  run.commit(() => {
    // A child that was forgotten while the model worked must not live on in a parent.
    if (findBlocks(ctx, ids).length === ids.length) write();
  });
}

export function hasModel(ctx: Context): boolean {
  return ctx.models.languageModel() !== null;
}

/** In SQL, the episodes that are still extracts. It is worded as the index `block_awaiting_model` is. */
export const IS_EXTRACT = `level = 'episode' AND madeBy = '${MADE_WITHOUT_MODEL}'`;
