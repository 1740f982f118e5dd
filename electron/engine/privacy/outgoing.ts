// A model may write what it had in view into the arguments of another program's tool. Its words give that away.
import type { Block } from '#shared/memory.ts';
import {
  BOOKKEEPING,
  CLOSED,
  findBlocks,
  loopRows,
  privacyOf,
  privateDocumentsIn,
  privateOriginHolds,
  reminderRows,
  saidIn,
  shownIn,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { subjectWordsOf } from '../text/index.ts';

const WORD = /[\p{L}\p{M}\p{N}]+/gu;

/** With that of each thread which it has heard from: its forks, its parent, and whoever shared with it. */
function viewOf(ctx: Context, threadId: string): Set<string> {
  const view = new Set([`in:${threadId}`]);
  for (const entry of view) {
    const id = /^in:(.*)/.exec(entry)?.[1];
    if (id === undefined) continue;
    const own = [...saidIn(ctx, BOOKKEEPING, id), ...privateDocumentsIn(ctx, BOOKKEEPING, id)];
    for (const seen of [...shownIn(ctx, id), ...own]) view.add(seen);
  }
  return view;
}

/** Every answer is private once a private memory is in standing memory, and most of its words are no secret. */
const onlyPassesOn = ({ role, level }: Block): boolean =>
  role === 'assistant' || role === 'system' || level === 'episode';

/** The words of a text, as it spells them, that a thread's model can have had only from something private. */
export function privateWordsIn(ctx: Context, threadId: string, text: string): string[] {
  const view = viewOf(ctx, threadId);
  const { apart = [], open = [] } = Object.groupBy(findBlocks(ctx, BOOKKEEPING, [...view]), ({ id }) =>
    privacyOf(ctx, id) ? 'apart' : 'open',
  );
  const items = [...loopRows(ctx, BOOKKEEPING, CLOSED.all), ...reminderRows(ctx, BOOKKEEPING, CLOSED.all)].filter(
    (item) => item.private && view.has(item.id),
  );
  const wordsOf = (holders: readonly { text: string }[]): Set<string> =>
    new Set(holders.flatMap((holder) => [...subjectWordsOf(holder.text)]));
  const suspect = subjectWordsOf(text).intersection(wordsOf([...apart, ...items]));
  if (suspect.size === 0) return [];
  const firstHand = wordsOf([...apart.filter((block) => !onlyPassesOn(block)), ...items]);
  const lent = new Set(
    [...suspect.difference(wordsOf(open))].filter(
      (term) => firstHand.has(term) || privateOriginHolds(ctx, BOOKKEEPING, { term }),
    ),
  );
  const spelt = [...new Set(text.match(WORD))].filter((word) => !subjectWordsOf(word).isDisjointFrom(lent));
  return spelt.length > 0 ? spelt : [...lent];
}
