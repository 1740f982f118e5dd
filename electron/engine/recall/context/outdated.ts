import { citationMark, citedIds } from '#shared/citations.ts';
import { type Block, hasLapsed } from '#shared/memory.ts';
import {
  type Audience,
  claimsTurnedDown,
  findBlocks,
  gaveRiseToAnything,
  isInDoubt,
  memoriesDrawnFrom,
  successorOf,
  wasRevised,
  wordingAt,
  wordsCorrectedIn,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { claimDigest, withoutCitations } from '../../text/index.ts';

interface Fate {
  why: string;
  /** The memory that holds in its place. */
  heir?: Block;
}

/** A claim that must not be taken as true. */
export interface Outdated extends Fate {
  /** Its words; null where they are not known, or are the whole text. */
  quote: string | null;
}

const MOST_SUCCESSIONS = 50;
const LAST_SENTENCE = /(?:[^.!?。！？\n]|[.!?](?=\S))+[.!?。！？]*\s*$/u;
const SENTENCE_CHARS = 600;

function heirOf(ctx: Context, audience: Audience, memory: Block): Block | undefined {
  let heir: Block | undefined = memory;
  for (let step = 0; heir?.status === 'superseded' && step < MOST_SUCCESSIONS; step++)
    heir = successorOf(ctx, audience, heir.id);
  return heir?.status === 'active' ? heir : undefined;
}

/** What has become of a memory since it read as `wording`; null if it still holds. */
function fateOf(ctx: Context, audience: Audience, memory: Block, wording: string | null, step = 0): Fate | null {
  const lapsed = hasLapsed(memory, ctx.clock.now());
  if (memory.status === 'pruned') return { why: 'removed by the user' };
  // An undone approval puts the claim back in the queue, where it is neither true nor false.
  if (memory.status === 'retracted') return null;
  const isReworded = wording !== null && claimDigest(wording) !== claimDigest(memory.text);
  const corrected = isReworded && wasRevised(ctx, audience, memory.id);
  if (corrected || (lapsed && memory.status === 'superseded')) {
    const heir = heirOf(ctx, audience, memory);
    return { why: `since ${corrected ? 'corrected' : 'replaced'}${heir ? ` by ${heir.id}` : ''}`, heir };
  }
  if (lapsed) return { why: 'lapsed' };
  // A merge supersedes too, but ends nothing: the claim goes on in the merged memory.
  const merged = memory.status === 'superseded' && step < MOST_SUCCESSIONS && successorOf(ctx, audience, memory.id);
  if (merged) return fateOf(ctx, audience, merged, wordingAt(ctx, audience, merged.id, 0), step + 1);
  return isInDoubt(ctx, audience, memory.id) ? { why: 'rests on a memory that was corrected' } : null;
}

/** An answer repeats a memory in the sentence that cites it. */
function repeatedIn(ctx: Context, audience: Audience, { text, storedAt }: Block): Outdated[] {
  return findBlocks(ctx, audience, citedIds(text)).flatMap((cited) => {
    const [fate] =
      cited.tier === 'ltm'
        ? [fateOf(ctx, audience, cited, wordingAt(ctx, audience, cited.id, storedAt))]
        : statedIn(ctx, audience, cited);
    if (!fate) return [];
    const before = withoutCitations(text.slice(0, text.indexOf(citationMark(cited.id))));
    return { ...fate, quote: LAST_SENTENCE.exec(before.slice(-SENTENCE_CHARS))?.[0].trim() ?? null };
  });
}

function statedIn(ctx: Context, audience: Audience, { id, level }: Block): Outdated[] {
  if (level !== 'episode' && !gaveRiseToAnything(ctx, audience, { id })) return [];
  const drawn = memoriesDrawnFrom(ctx, audience, { id });
  return [
    ...drawn.flatMap(({ quote, wording, ...memory }) => {
      const fate = fateOf(ctx, audience, memory, wording);
      // "We moved it from Monday to Friday" is a source of both facts, and is not out of date.
      const tellsOfChange = drawn.some(
        (other) => other.id !== memory.id && other.id === fate?.heir?.id && other.quote === quote,
      );
      return fate && !tellsOfChange ? { ...fate, quote } : [];
    }),
    ...claimsTurnedDown(ctx, audience, { id }).map(({ quote, state }) => ({
      why: state === 'rejected' ? 'rejected by the user' : 'since corrected',
      quote,
    })),
    ...wordsCorrectedIn(ctx, audience, { id }).map(({ text, start, length }) => ({
      why: 'since corrected',
      quote: text.slice(start, start + length),
    })),
  ];
}

/** What in a block is no longer to be believed: claims of a message or an episode, or a memory as a whole. */
export function outdatedIn(ctx: Context, audience: Audience, block: Block): Outdated[] {
  if (block.level === 'message' || block.level === 'episode')
    return [...statedIn(ctx, audience, block), ...(block.role === 'assistant' ? repeatedIn(ctx, audience, block) : [])];
  const fate = block.status === 'retracted' ? { why: 'retracted' } : fateOf(ctx, audience, block, null);
  return fate ? [{ ...fate, quote: null }] : [];
}
