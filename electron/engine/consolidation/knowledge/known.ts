import type { Block } from '#shared/memory.ts';
import type { Draft, Proposal } from '#shared/proposal.ts';
import type { Thread } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
import {
  type Audience,
  coreBlocks,
  findBlock,
  findBlocks,
  jobIn,
  newestMemories,
  pendingKnowledge,
  pendingKnowledgeOfThread,
  rejectedAfter,
  type Worded,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { similarTo } from '../../recall/index.ts';
import { draftFrom, findProposals } from '../../review/index.ts';
import { isContentTerm, termsOf } from '../../text/index.ts';

const MOST_KNOWN = 30;
/**
 * Shown though nothing ties them to the messages, because "we moved to York" shares no word with a home in Leeds.
 * An embedder finds that tie, but only to memories.
 */
const NEWEST = { byMeaning: 5, byWords: 15, proposals: 8 } as const;
const MOST_CORE = 8;
const MOST_REJECTED = 30;
const NEIGHBOURS_PER_MESSAGE = 5;
const PROPOSALS_SEARCHED = 5000;

/** A memory, or a proposal of one, that new messages might repeat or change. */
export interface Known {
  id: string;
  draft: Draft;
  /** When it began to hold or, failing that, when it was first said. */
  since: Instant;
  /** The blocks on which its wording rests. */
  blocks: Block[];
  proposal: Proposal | null;
}

export function hadLapsed({ draft }: Known, at: Instant): boolean {
  return draft.validUntil !== null && draft.validUntil < at;
}

function fromMemory(block: Block): Known {
  const since = block.validFrom ?? block.createdAt;
  return { id: block.id, draft: draftFrom(block), since, blocks: [block], proposal: null };
}

function fromProposal(ctx: Context, audience: Audience, proposal: Proposal): Known[] {
  if (!('draft' in proposal.change)) return [];
  const { draft } = proposal.change;
  const sourceIds = proposal.sources.map((source) => source.blockId);
  const blocks = findBlocks(ctx, audience, sourceIds);
  const since = draft.validFrom ?? Math.min(proposal.createdAt, ...blocks.map((block) => block.createdAt));
  return [{ id: proposal.id, draft, since, blocks, proposal }];
}

async function relatedMemories(ctx: Context, audience: Audience, said: readonly Block[]): Promise<Known[]> {
  const newest = newestMemories(ctx, audience, ctx.models.embedder() ? NEWEST.byMeaning : NEWEST.byWords);
  if (newest.length === 0) return [];
  const neighbours = [];
  for (const { id, text } of said) {
    // A whole message has its vector already. Of a long one, only the portion that is being read matters.
    const subject = findBlock(ctx, audience, id)?.text.length === text.length ? { id } : text;
    neighbours.push(...(await similarTo(ctx, subject, { audience, tier: 'ltm', k: NEIGHBOURS_PER_MESSAGE })));
  }
  const ids = neighbours.sort((a, b) => b.similarity - a.similarity).map(({ id }) => id);
  const related = findBlocks(ctx, audience, new Set(ids)).map(fromMemory);
  // Core holds the home, the work and the household, which are what a change most often overturns.
  const others = [...coreBlocks(ctx, audience).slice(0, MOST_CORE), ...newest].map(fromMemory);
  const first = Math.min(...said.map((message) => message.createdAt));
  return [...related, ...others.filter((known) => !hadLapsed(known, first))];
}

/** Proposals are in no index, so they are ranked here, by the rare words that they share with what was said. The `newest` need share none. */
function relatedProposals(
  ctx: Context,
  audience: Audience,
  among: readonly Worded[],
  said: readonly Block[],
  newest: number,
): Known[] {
  const wanted = new Set(said.flatMap((message) => termsOf(message.text)).filter(isContentTerm));
  const found = among.map(({ id, text }) => ({ id, shared: [...new Set(termsOf(text)).intersection(wanted)] }));
  const uses = Map.groupBy(
    found.flatMap(({ shared }) => shared),
    (term) => term,
  );
  const best = found
    .map(({ id, shared }) => ({ id, score: shared.reduce((sum, term) => sum + 1 / (uses.get(term)?.length ?? 1), 0) }))
    .filter(({ score }, age) => score > 0 || age < newest)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_KNOWN);
  return findProposals(
    ctx,
    audience,
    best.map(({ id }) => id),
  ).flatMap((proposal) => fromProposal(ctx, audience, proposal));
}

/** Most relevant first: this conversation's own proposals, then memories and other proposals in turn. */
export async function knownFor(ctx: Context, thread: Thread, said: readonly Block[]): Promise<Known[]> {
  const audience = jobIn(thread);
  const memories = await relatedMemories(ctx, audience, said);
  const own = findProposals(ctx, audience, pendingKnowledgeOfThread(ctx, audience, thread.id, MOST_KNOWN / 3));
  const others = relatedProposals(
    ctx,
    audience,
    pendingKnowledge(ctx, audience, PROPOSALS_SEARCHED),
    said,
    NEWEST.proposals,
  );
  const inTurn = [memories, others]
    .flatMap((list) => list.map((known, rank) => ({ known, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ known }) => known);
  const all = [...own.flatMap((proposal) => fromProposal(ctx, audience, proposal)), ...inTurn];
  return [...new Map(all.map((known) => [known.id, known])).values()].slice(0, MOST_KNOWN);
}

/** What has been rejected since these messages were written, most relevant first. What the user says later is said anew. */
export function rejectedSince(ctx: Context, thread: Thread, said: readonly Block[]): Known[] {
  const first = Math.min(...said.map((message) => message.createdAt));
  const rejected = rejectedAfter(ctx, jobIn(thread), first, PROPOSALS_SEARCHED);
  return relatedProposals(ctx, jobIn(thread), rejected, said, MOST_REJECTED).slice(0, MOST_REJECTED);
}
