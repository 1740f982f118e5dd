import type { EdgeType, Source } from '#shared/memory.ts';
import type { Change, Draft, Proposal } from '#shared/proposal.ts';
import { type Context, newId } from '../kernel/index.ts';
import { addSources, findBlock, getBlock, insertEdge } from '../memory/index.ts';
import { maskAndTell, safeToStore } from '../secrets/index.ts';
import { digestOf, targetsOf } from './change.ts';
import { getPending } from './proposals.ts';
import { findQuote } from './quote.ts';
import { claimKeyOf, findRepeat, type Repeat } from './repeats/find.ts';

export interface NewProposal
  extends
    Pick<Proposal, 'change' | 'origin' | 'madeBy'>,
    Partial<Pick<Proposal, 'reason' | 'sources' | 'displacedIds' | 'threadId' | 'batchId'>> {
  /** The memories and proposals that say the same in other words, as its proposer or `screen` found. */
  resembles?: string[];
}

export type Proposed =
  | { outcome: 'proposed'; id: string }
  /** No quote of it was found in its source. */
  | { outcome: 'unquoted' }
  | Repeat;

export function safeDraft(draft: Draft): Draft {
  return { ...draft, text: safeToStore(draft.text) };
}

/** For what the user typed, who is told if a secret in it is masked. */
export function typedDraft(ctx: Context, draft: Draft): Draft {
  return safeDraft({ ...draft, text: maskAndTell(ctx, draft.text) });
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
function lacksQuote({ change, origin }: NewProposal, sources: readonly Source[]): boolean {
  const needed = origin !== 'user' && (change.kind === 'create' || change.kind === 'revise');
  return needed && sources.every((source) => source.quote === null);
}

function safeChange(change: Change): Change {
  return 'draft' in change ? { ...change, draft: safeDraft(change.draft) } : change;
}

function addProposalSources(ctx: Context, id: string, sources: readonly Source[]): void {
  for (const { blockId, quote } of sources)
    ctx.store.run('INSERT OR IGNORE INTO proposal_source VALUES (?, ?, ?)', id, blockId, quote);
}

function strengthen(ctx: Context, repeat: Repeat, { change, origin, sources = [] }: NewProposal): void {
  // The assistant repeating a fact is no evidence for it.
  const evidence = sources.filter(({ blockId }) => origin === 'asked' || getBlock(ctx, blockId).role !== 'assistant');
  if (repeat.outcome === 'known' && change.kind !== 'link') addSources(ctx, repeat.id, evidence);
  if (repeat.outcome !== 'pending') return;
  addProposalSources(ctx, repeat.id, evidence);
  // Now that the user has asked for it, it is no longer the agent's to decide.
  if (origin === 'asked') ctx.store.run(`UPDATE proposal SET origin = 'asked' WHERE id = ?`, repeat.id);
}

/** Notes how a block is now, so that a later change to it makes the proposal stale. */
export function watchTarget(
  ctx: Context,
  proposalId: string,
  blockId: string,
  role: 'changed' | 'displaced' | 'linked',
): void {
  const digest = digestOf(getBlock(ctx, blockId));
  // A link holds however its ends are reworded.
  ctx.store.run(
    'INSERT OR REPLACE INTO proposal_target VALUES (?, ?, ?, ?)',
    proposalId,
    blockId,
    Number(role === 'displaced'),
    role === 'linked' ? null : digest,
  );
}

/** Queues a proposal, unless it has no quote, is known, is pending already or was rejected before. */
export function propose(ctx: Context, candidate: NewProposal): Proposed {
  const write = (): Proposed => {
    const sources = checkedSources(ctx, candidate.sources ?? []);
    if (lacksQuote(candidate, sources)) return { outcome: 'unquoted' };
    const proposal = { ...candidate, change: safeChange(candidate.change), sources };
    const repeat = findRepeat(ctx, proposal);
    if (!repeat) return { outcome: 'proposed', id: storeProposal(ctx, proposal) };
    strengthen(ctx, repeat, proposal);
    return repeat;
  };
  // A savepoint for each would make FTS5 flush each time, and slow an import down.
  return ctx.store.db.inTransaction ? write() : ctx.store.transaction(write);
}

export function storeProposal(ctx: Context, proposal: NewProposal): string {
  const id = newId(ctx.random, 'prp');
  const change = safeChange(proposal.change);
  const reason = proposal.reason ? safeToStore(proposal.reason) : null;
  const { origin, madeBy, threadId, batchId, sources = [], displacedIds = [] } = proposal;
  for (const blockId of [...targetsOf(change), ...displacedIds]) getBlock(ctx, blockId);
  ctx.store.insert('proposal', {
    id,
    kind: change.kind,
    origin,
    state: 'pending',
    madeBy,
    threadId,
    batchId,
    createdAt: ctx.clock.now(),
    claim: claimKeyOf(change),
    reason,
    change: JSON.stringify(change),
  });
  addProposalSources(ctx, id, sources);
  for (const blockId of displacedIds) watchTarget(ctx, id, blockId, 'displaced');
  for (const blockId of targetsOf(change)) watchTarget(ctx, id, blockId, change.kind === 'link' ? 'linked' : 'changed');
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

/** Refines a pending proposal from later words. The user's own edit is kept. False if it lacks a quote, or has no wording. */
export function amend(
  ctx: Context,
  id: string,
  { draft, sources, reason }: { draft: Draft; sources: Source[]; reason?: string | null },
): boolean {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, id);
    const checked = checkedSources(ctx, sources);
    if (!('draft' in proposal.change) || lacksQuote(proposal, checked)) return false;
    const change = { ...proposal.change, draft: safeDraft(draft) };
    ctx.store.run(
      'UPDATE proposal SET change = ?, claim = ?, reason = coalesce(?, reason) WHERE id = ?',
      JSON.stringify(change),
      claimKeyOf(change),
      reason ? safeToStore(reason) : null,
      id,
    );
    addProposalSources(ctx, id, checked);
    // The agent's advice was on other words.
    ctx.store.run('DELETE FROM advice WHERE proposalId = ?', id);
    return true;
  });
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
