import type { EdgeType, Source } from '#shared/memory.ts';
import type { Change, Draft, Proposal } from '#shared/proposal.ts';
import { type Context, newId } from '../kernel/index.ts';
import { findBlock, getBlock, insertEdge } from '../memory/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { digestOf, targetsOf } from './change.ts';
import { getPending } from './proposals.ts';
import { findQuote } from './quote.ts';

export interface NewProposal
  extends
    Pick<Proposal, 'change' | 'origin' | 'madeBy'>,
    Partial<Pick<Proposal, 'reason' | 'sources' | 'displacedIds' | 'threadId' | 'batchId'>> {}

export type Proposed =
  | { outcome: 'proposed'; id: string }
  /** No quote of it was found in its source. */
  | { outcome: 'unquoted' }
  /** It repeats a memory or a pending proposal, which has gained its sources. */
  | { outcome: 'known' | 'pending'; id: string }
  | { outcome: 'rejected-before'; id: string };

export function safeDraft(draft: Draft): Draft {
  return { ...draft, text: safeToStore(draft.text) };
}

/** Drops a source that is gone, or that does not hold its quote. */
function checkedSources(ctx: Context, sources: readonly Source[]): Source[] {
  return sources.flatMap(({ blockId, quote }): Source[] => {
    const block = findBlock(ctx, blockId);
    if (!block) return [];
    if (quote === null) return [{ blockId, quote }];
    const found = findQuote(block.text, quote);
    return found === null ? [] : [{ blockId, quote: found }];
  });
}

/** A new claim needs a quote, unless the user makes it. */
function needsQuote({ change, origin }: NewProposal): boolean {
  return origin !== 'user' && (change.kind === 'create' || change.kind === 'revise');
}

export function propose(ctx: Context, proposal: NewProposal): Proposed {
  return ctx.store.transaction(() => {
    const sources = checkedSources(ctx, proposal.sources ?? []);
    if (needsQuote(proposal) && !sources.some((source) => source.quote !== null)) return { outcome: 'unquoted' };
    return { outcome: 'proposed', id: storeProposal(ctx, { ...proposal, sources }) };
  });
}

export function storeProposal(ctx: Context, proposal: NewProposal): string {
  const id = newId(ctx.random, 'prp');
  const change: Change =
    'draft' in proposal.change ? { ...proposal.change, draft: safeDraft(proposal.change.draft) } : proposal.change;
  const reason = proposal.reason ? safeToStore(proposal.reason) : null;
  const { origin, madeBy, threadId, batchId, sources = [], displacedIds = [] } = proposal;
  ctx.store.insert('proposal', {
    id,
    kind: change.kind,
    origin,
    state: 'pending',
    madeBy,
    threadId,
    batchId,
    createdAt: ctx.clock.now(),
    reason,
    change: JSON.stringify(change),
  });
  for (const { blockId, quote } of sources)
    ctx.store.run('INSERT OR IGNORE INTO proposal_source VALUES (?, ?, ?)', id, blockId, quote);
  for (const blockId of new Set([...targetsOf(change), ...displacedIds])) {
    // A link holds however its ends are reworded.
    const digest = digestOf(getBlock(ctx, blockId));
    ctx.store.insert('proposal_target', {
      proposalId: id,
      blockId,
      displaced: Number(displacedIds.includes(blockId)),
      digest: change.kind === 'link' ? null : digest,
    });
  }
  if (change.kind === 'link')
    insertEdge(ctx, {
      fromId: change.fromId,
      toId: change.toId,
      type: change.type,
      state: 'proposed',
      reason,
      proposalId: id,
    });
  return id;
}

export function withdraw(ctx: Context, id: string): void {
  ctx.store.transaction(() => {
    getPending(ctx, id);
    ctx.store.run(`UPDATE proposal SET state = 'withdrawn' WHERE id = ?`, id);
    ctx.store.run('DELETE FROM edge WHERE proposalId = ?', id);
  });
}

/** Links two proposed memories. The edge is made when the second of them is approved. */
export function linkProposals(ctx: Context, fromId: string, toId: string, type: EdgeType, reason: string | null): void {
  ctx.store.run(
    'INSERT OR IGNORE INTO proposal_link VALUES (?, ?, ?, ?)',
    fromId,
    toId,
    type,
    reason && safeToStore(reason),
  );
}
