import type { Cue } from '../cue/cue.ts';
import type { Ranked } from '../ranking/rank.ts';

/** A memory is short, reviewed and often bears on a cue at a slant, so less is asked of it than of a message. */
const ENOUGH = {
  longTerm: { closeness: 0.17, wordShare: 0.2 },
  other: { closeness: 0.28, wordShare: 0.4 },
} as const;
/** Among many memories, some always meet that lower bar by chance: only the best few such are given. */
const WEAK_MEMORIES = 3;
/** How far below the best relevant hit another may score, and still be worth its tokens. */
const SCORE_RANGE = 8;
/** What a turn must score beside that hit, if it does not bear on the cue by itself. */
const SHARE_OF_BEST = { sameConversation: 0.33, another: 0.45 } as const;

function bearsOnCue(cue: Cue, { block, closeness, wordShare, inPeriod }: Ranked): boolean {
  const enough = block.tier === 'ltm' ? ENOUGH.longTerm : ENOUGH.other;
  // To mention yesterday is not to ask for all that was said then.
  return (
    (inPeriod && cue.asks) || Math.hypot(Math.max(0, closeness) / enough.closeness, wordShare / enough.wordShare) >= 1
  );
}

/** A memory that neither its words nor its meaning would bring in, were it a message. */
function isWeakMemory(cue: Cue, { block, closeness, wordShare, inPeriod }: Ranked): boolean {
  const plain = (inPeriod && cue.asks) || closeness >= ENOUGH.other.closeness || wordShare >= ENOUGH.other.wordShare;
  return block.tier === 'ltm' && !plain;
}

/** Something always ranks first, so rank cannot say whether anything is relevant. */
export function relevant(cue: Cue, hits: readonly Ranked[]): Ranked[] {
  const bearing = cue.isSmallTalk ? [] : hits.filter((hit) => bearsOnCue(cue, hit));
  const surplus = bearing.filter((hit) => isWeakMemory(cue, hit)).slice(WEAK_MEMORIES);
  const anchors = bearing.filter((hit) => !surplus.includes(hit));
  const [best] = anchors;
  if (!best) return [];
  const threads = new Set(anchors.flatMap(({ block }) => block.threadId ?? []));
  // Once a conversation is known to bear on the cue, a turn that ranks well may do so too, in other words.
  const inConversation = best.block.level === 'message';
  return hits.filter((hit) => {
    const { tier, level, threadId } = hit.block;
    if (anchors.includes(hit)) return tier === 'ltm' || hit.score >= best.score - SCORE_RANGE;
    const share = threads.has(threadId ?? '') ? SHARE_OF_BEST.sameConversation : SHARE_OF_BEST.another;
    const eligible = level === 'message' && (inConversation || threads.has(threadId ?? ''));
    return eligible && hit.score >= Math.max(best.score - SCORE_RANGE, best.score * share);
  });
}
