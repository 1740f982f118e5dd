import type { Cue } from '../cue/cue.ts';
import type { Ranked } from '../ranking/rank.ts';

/**
 * A closeness of 1 is that of a typical answer to its question, whatever the model. A memory is short, reviewed and often
 * bears on a cue at a slant, so less is asked of it than of a message, but no less than luck gives the best of them.
 */
const ENOUGH = {
  longTerm: { closeness: 0.5, wordShare: 0.2 },
  other: { closeness: 0.8, wordShare: 0.4 },
} as const;
/** Beside a memory's vector, words must say more: one in passing is then no longer all that there is to go by. */
const WORDS_BESIDE_MEANING = 0.55;
/** How close something must be, for a search that no word answers. Keys struck at random must also beat luck. */
const SOMETHING_MATCHES = { closeness: 0.3, overLuck: 1.1 } as const;
const OTHER_SCRIPT = /[^\0-\u024f\p{P}\p{S}]/u;
/** Among many memories, some always meet that lower bar by chance: only the best few such are given. */
const WEAK_MEMORIES = 3;
/** How far below the best relevant hit another may score, and still be worth its tokens. */
const SCORE_RANGE = 8;
/** What a turn must score beside that hit, if it does not bear on the cue by itself. */
const SHARE_OF_BEST = { sameConversation: 0.33, another: 0.45 } as const;

function enoughFor({ block, cosine, luck = 0 }: Ranked): { closeness: number; wordShare: number } {
  if (block.tier !== 'ltm') return ENOUGH.other;
  return cosine === 0
    ? ENOUGH.longTerm
    : { closeness: Math.max(ENOUGH.longTerm.closeness, luck), wordShare: WORDS_BESIDE_MEANING };
}

/** Whether a search has found anything, and not just the least distant of what is there. */
export function somethingMatches({ tongue, wording }: Cue, hits: readonly Ranked[]): boolean {
  const isLanguage = tongue.isEnglish || tongue.languages.length > 0 || OTHER_SCRIPT.test(wording);
  return hits.some(
    ({ cosine, wordShare, inPeriod, closeness, luck = 0 }) =>
      wordShare > 0 ||
      inPeriod ||
      cosine === 0 ||
      closeness >= Math.max(SOMETHING_MATCHES.closeness, isLanguage ? 0 : SOMETHING_MATCHES.overLuck * luck),
  );
}

function bearsOnCue(cue: Cue, hit: Ranked): boolean {
  const { closeness, wordShare, inPeriod } = hit;
  const enough = enoughFor(hit);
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
