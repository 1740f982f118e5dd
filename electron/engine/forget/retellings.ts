import { answersAfterSeeing, answersAmong, blocksWithTerm, BOOKKEEPING, findBlocks } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { tellingWordsOf } from '../text/index.ts';
import { MOST_HOLDERS } from './revealing-words.ts';

/** Most of an answer's words are only the model's way of speaking, so a few in common show nothing. */
const RETOLD_SHARE = 0.25;

/** The answers that were given a forgotten answer, and in good part repeat what only it said, as what a tool found. */
export function retellingsOf(ctx: Context, blockIds: readonly string[]): string[] {
  const forgotten = new Set(answersAmong(ctx, BOOKKEEPING, blockIds));
  if (forgotten.size === 0) return [];
  const witnessIds = answersAfterSeeing(ctx, BOOKKEEPING, { threadIds: [], shownIds: [...forgotten], since: 0 });
  const mayHold = new Set([...blockIds, ...witnessIds]);
  function isTheirs(term: string): boolean {
    const holders = blocksWithTerm(ctx, BOOKKEEPING, { term, limit: MOST_HOLDERS });
    return holders.some(({ id }) => forgotten.has(id)) && holders.every(({ id }) => mayHold.has(id));
  }
  const witnesses = findBlocks(ctx, BOOKKEEPING, witnessIds).map(({ id, text }) => ({
    id,
    words: tellingWordsOf(text),
  }));
  const theirs = new Set([...new Set(witnesses.flatMap(({ words }) => [...words]))].filter(isTheirs));
  return witnesses.flatMap(({ id, words }) => {
    const retold = words.intersection(theirs).size;
    return retold > 0 && retold >= words.size * RETOLD_SHARE ? id : [];
  });
}
