import type { Block } from '#shared/memory.ts';
import type { Draft, Proposal } from '#shared/proposal.ts';
import type { Thread } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
import type { Context } from '../../kernel/index.ts';
import { findBlocks, selectBlocks } from '../../memory/index.ts';
import { isContentTerm, similarTo, termsOf } from '../../recall/index.ts';
import { draftFrom, selectProposals } from '../../review/index.ts';

const MOST_KNOWN = 40;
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

const inScope = (scope: string): string => `(@scope IS NULL OR ${scope} IS NULL OR ${scope} = @scope)`;
const CURRENT = `level IN ('knowledge', 'core') AND tier = 'ltm' AND status = 'active' AND ${inScope('scope')}`;
/** One that a later proposal supersedes is history already. */
const PENDING = `state = 'pending' AND kind IN ('create', 'revise') AND change ->> '$.draft.level' = 'knowledge'
  AND id NOT IN (SELECT toId FROM proposal_link JOIN proposal newer ON newer.id = fromId
                 WHERE type = 'supersedes' AND newer.state IN ('pending', 'approved'))`;
const rejectedFrom = (at: Instant): string => `state = 'rejected' AND kind IN ('create', 'revise')
  AND (SELECT at FROM verdict WHERE verdict.id = verdictId) > ${at}`;

function fromMemory(block: Block): Known {
  const since = block.validFrom ?? block.createdAt;
  return { id: block.id, draft: draftFrom(block), since, blocks: [block], proposal: null };
}

function fromProposal(ctx: Context, proposal: Proposal): Known[] {
  if (!('draft' in proposal.change)) return [];
  const { draft } = proposal.change;
  const sourceIds = proposal.sources.map((source) => source.blockId);
  const blocks = findBlocks(ctx, sourceIds);
  const since = draft.validFrom ?? Math.min(proposal.createdAt, ...blocks.map((block) => block.createdAt));
  return [{ id: proposal.id, draft, since, blocks, proposal }];
}

async function relatedMemories(ctx: Context, said: readonly Block[], scope: string | null): Promise<Block[]> {
  const newest = selectBlocks(ctx, `${CURRENT} ORDER BY seq DESC LIMIT ${MOST_KNOWN}`, { scope });
  if (newest.length === 0) return [];
  const neighbours = [];
  for (const { id } of said)
    neighbours.push(
      ...(await similarTo(ctx, { id }, { tier: 'ltm', scope: scope ?? undefined, k: NEIGHBOURS_PER_MESSAGE })),
    );
  const ids = neighbours.sort((a, b) => b.similarity - a.similarity).map(({ id }) => id);
  const related = [...new Set(ids)].flatMap((id) => selectBlocks(ctx, `id = @id AND ${CURRENT}`, { id, scope }));
  return [...related, ...newest];
}

/** Proposals are in no index, so they are ranked here, by the rare words that they share with what was said. */
function relatedProposals(ctx: Context, clause: string, said: readonly Block[], scope: string | null): Proposal[] {
  const wanted = new Set(said.flatMap((message) => termsOf(message.text)).filter(isContentTerm));
  const found = ctx.store
    .all<{ id: string; text: string }>(
      `SELECT id, change ->> '$.draft.text' AS text FROM proposal
       WHERE ${clause} AND ${inScope(`change ->> '$.draft.scope'`)} ORDER BY seq DESC LIMIT ${PROPOSALS_SEARCHED}`,
      { scope },
    )
    .map(({ id, text }) => ({ id, shared: [...new Set(termsOf(text)).intersection(wanted)] }));
  const uses = Map.groupBy(
    found.flatMap(({ shared }) => shared),
    (term) => term,
  );
  return found
    .map(({ id, shared }) => ({ id, score: shared.reduce((sum, term) => sum + 1 / (uses.get(term)?.length ?? 1), 0) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_KNOWN)
    .flatMap(({ id }) => selectProposals(ctx, 'id = ?', id));
}

/** Most relevant first: this conversation's own proposals, then memories and other proposals in turn. */
export async function knownFor(ctx: Context, thread: Thread, said: readonly Block[]): Promise<Known[]> {
  const memories = (await relatedMemories(ctx, said, thread.scope)).map(fromMemory);
  const own = selectProposals(ctx, `threadId = ? AND ${PENDING} ORDER BY seq DESC LIMIT ?`, thread.id, MOST_KNOWN / 4);
  const others = relatedProposals(ctx, PENDING, said, thread.scope).flatMap((proposal) => fromProposal(ctx, proposal));
  const inTurn = [memories, others]
    .flatMap((list) => list.map((known, rank) => ({ known, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ known }) => known);
  const all = [...own.flatMap((proposal) => fromProposal(ctx, proposal)), ...inTurn];
  return [...new Map(all.map((known) => [known.id, known])).values()].slice(0, MOST_KNOWN);
}

/** What has been rejected since these messages were written, most relevant first. What the user says later is said anew. */
export function rejectedSince(ctx: Context, thread: Thread, said: readonly Block[]): Known[] {
  const first = Math.min(...said.map((message) => message.createdAt));
  return relatedProposals(ctx, rejectedFrom(first), said, thread.scope)
    .slice(0, MOST_REJECTED)
    .flatMap((proposal) => fromProposal(ctx, proposal));
}
