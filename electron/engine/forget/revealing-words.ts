import { type Block, MADE_BY_USER } from '#shared/memory.ts';
import { blocksWithTerm, BOOKKEEPING, type Holder, originOfWording, statementsAmong } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { tellingWordsOf } from '../text/index.ts';

/** A word that so many blocks hold gives nothing away. */
export const MOST_HOLDERS = 1000;

/** Whether the user made this memory, and no model has reworded it since. */
export function isUsersOwn(ctx: Context, { id, madeBy }: Pick<Block, 'id' | 'madeBy'>): boolean {
  return madeBy === MADE_BY_USER && (originOfWording(ctx, BOOKKEEPING, id) ?? 'user') === 'user';
}

/** Each word of what was said or believed, with the seq of the first block that has it. */
function wordsIn(ctx: Context, blockIds: ReadonlySet<string>): Map<string, number> {
  const firstSeen = new Map<string, number>();

  for (const { seq, text } of statementsAmong(ctx, BOOKKEEPING, blockIds))
    for (const word of tellingWordsOf(text)) if (!firstSeen.has(word)) firstSeen.set(word, seq);
  return firstSeen;
}

/**
 * A word is revealing if it is one that the store learnt from what is being forgotten, and from nowhere else. A copy leaves no
 * link to its original, so this is how one is recognised, however it has been reworded.
 */
export function revealingWordsOf(
  ctx: Context,
  named: ReadonlySet<string>,
  threadIds: ReadonlySet<string>,
): (word: string) => boolean {
  let firstSeen: Map<string, number> | undefined;
  const judged = new Map<string, boolean>();

  function isIndependent(holder: Holder, learntAt: number): boolean {
    const { id, seq, version, role, origin, threadId } = holder;
    if (named.has(id)) return false;
    const neverShown = origin === 'import' && !threadIds.has(threadId ?? '');
    // An older memory that has been revised may have got the word since.
    const hadItFirst = seq < learntAt && version === 1;
    return hadItFirst || neverShown || role === 'user' || role === 'document' || isUsersOwn(ctx, holder);
  }

  function judge(term: string, learntAt: number): boolean {
    const holders = blocksWithTerm(ctx, BOOKKEEPING, { term, limit: MOST_HOLDERS });
    return holders.length < MOST_HOLDERS && !holders.some((holder) => isIndependent(holder, learntAt));
  }

  return (word) => {
    const learntAt = (firstSeen ??= wordsIn(ctx, named)).get(word);
    if (learntAt === undefined) return false;
    const revealing = judged.get(word) ?? judge(word, learntAt);
    judged.set(word, revealing);
    return revealing;
  };
}
