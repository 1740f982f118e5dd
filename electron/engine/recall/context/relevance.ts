import type { Cue } from '../cue/cue.ts';
import type { Ranked } from '../ranking/rank.ts';

/** A memory is short, reviewed and often bears on a cue at a slant, so less is asked of it than of a message. */
const ENOUGH = {
  longTerm: { closeness: 0.17, wordShare: 0.2 },
  other: { closeness: 0.28, wordShare: 0.4 },
} as const;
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

/** Something always ranks first, so rank cannot say whether anything is relevant. */
export function relevant(cue: Cue, hits: readonly Ranked[]): Ranked[] {
  const anchors = cue.isSmallTalk ? [] : hits.filter((hit) => bearsOnCue(cue, hit));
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
