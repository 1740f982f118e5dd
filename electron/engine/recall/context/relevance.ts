import type { Cue } from '../cue/cue.ts';
import type { Ranked } from '../ranking/rank.ts';

/** A memory is short, reviewed and often bears on a cue at a slant, so less is asked of it than of a message. */
const ENOUGH = {
  longTerm: { closeness: 0.17, wordShare: 0.2 },
  other: { closeness: 0.28, wordShare: 0.4 },
} as const;
/** How far below the best relevant hit another may score, and still be worth its tokens. */
const SCORE_RANGE = 7;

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
  return hits.filter((hit) => {
    if (anchors.includes(hit)) return hit.block.tier === 'ltm' || hit.score >= best.score - SCORE_RANGE;
    return threads.has(hit.block.threadId ?? '') && hit.score >= Math.max(best.score - SCORE_RANGE, best.score / 3);
  });
}
