import type { Block } from '#shared/memory.ts';
import { type Audience, findBlocks } from '../data/index.ts';
import { type Context, estimateTokens } from '../kernel/index.ts';
import { isContentTerm, termsOf } from '../text/index.ts';
import { holdingOn, readerOf, sheetsNamedIn } from './sheets.ts';

/** A long paste names much that it does not ask about. */
const CUE_CHARS = 2000;
const MOST = { pages: 4, weighed: 100, given: 12, shareOfBudget: 0.4 } as const;
const TAG_TOKENS = 18;

interface Question {
  cue: string;
  audience: Audience;
  /** In tokens, of all that a turn is given. */
  budget: number;
  admits: (block: Block) => boolean;
}

/** The memories of the pages that a question names, each page's in turn, and first those that share its words. */
export function memoriesNamedIn(ctx: Context, { cue, audience, budget, admits }: Question): Block[] {
  const asked = cue.slice(0, CUE_CHARS);
  // In a project, its own name says nothing of what is wanted.
  const sheets = sheetsNamedIn(readerOf(ctx, audience), asked).filter(({ name }) => name !== audience.scope);
  if (sheets.length === 0) return [];
  const terms = new Set(termsOf(asked).filter(isContentTerm));
  const placed = sheets.slice(0, MOST.pages).flatMap((sheet) => {
    const ids = holdingOn(sheet).map(({ id }) => id);
    return findBlocks(ctx, audience, ids.slice(0, MOST.weighed))
      .filter(admits)
      .map((block) => ({ block, shared: terms.intersection(new Set(termsOf(block.text))).size }))
      .sort((a, b) => b.shared - a.shared)
      .map(({ block }, place) => ({ block, place }));
  });
  const blocks = new Map(placed.sort((a, b) => a.place - b.place).map(({ block }) => [block.id, block]));
  let left = budget * MOST.shareOfBudget;
  return [...blocks.values()].slice(0, MOST.given).filter(({ text }) => {
    const hasRoom = left > 0;
    left -= estimateTokens(text) + TAG_TOKENS;
    return hasRoom;
  });
}
