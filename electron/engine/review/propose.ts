import type { EdgeType, Source } from '#shared/memory.ts';
import type { Change, Draft, Proposal } from '#shared/proposal.ts';
import {
  addProposalLink,
  addProposalSource,
  addSources,
  BOOKKEEPING,
  dropAdvice,
  dropProposedEdge,
  findBlock,
  findBlocks,
  findThread,
  getBlock,
  insertProposal,
  markAsked,
  markPrivate,
  recordFinding,
  setChange,
  setProposalState,
  setTarget,
} from '../data/index.ts';
import { type Context, newId } from '../kernel/index.ts';
import { citePrivateLenders, inLendersProject, type Written } from '../privacy/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { findQuote } from '../text/index.ts';
import { digestOf, draftFrom, safeDraft, spanning } from './drafts.ts';
import { isLink, kindOf, statementOf, targetsOf } from './kinds.ts';
import { getPending } from './proposals.ts';
import { type Candidate, claimOfChange, findRepeat, type Repeat } from './repeats/find.ts';

/** What the extractor says of a claim, in whatever language. */
interface Traits {
  /** It and a known memory might not both hold. Left out, no model has compared them. */
  mayConflict?: boolean;
  /** A constraint, an allergy or a standing preference. */
  standing?: boolean;
  /** Health, money, intimate matters, or another person's confidence. */
  private?: boolean;
}

export interface NewProposal
  extends
    Traits,
    Pick<Written, 'inView'>,
    Pick<Proposal, 'change' | 'origin' | 'madeBy'>,
    Partial<Pick<Proposal, 'reason' | 'sources' | 'displacedIds' | 'threadId' | 'batchId'>> {
  /** The memories and proposals that say the same in other words, as its proposer or `screen` found. */
  resembles?: string[];
}

/** What all the proposals of one call to a model share. */
export type Provenance = Pick<NewProposal, 'origin' | 'madeBy' | 'threadId' | 'batchId' | 'inView'>;

export type Proposed =
  | { outcome: 'proposed'; id: string }
  /** No quote of it was found in its source, or it has words from a project that it cannot be kept in. */
  | { outcome: 'unquoted' }
  | Repeat;

/** Drops a source that is gone, or that does not hold its quote. */
function checkedSources(ctx: Context, sources: readonly Source[]): Source[] {
  return sources.flatMap(({ blockId, quote }): Source[] => {
    const block = findBlock(ctx, BOOKKEEPING, blockId);
    if (!block) return [];
    if (quote === null) return [{ blockId, quote }];
    const found = findQuote(block.text, quote);
    return found === null ? [] : [{ blockId, quote: found }];
  });
}

/** A new claim needs a quote, unless the user makes it. */
function lacksQuote({ change, origin }: Pick<Proposal, 'change' | 'origin'>, sources: readonly Source[]): boolean {
  return origin !== 'user' && statementOf(change) !== null && sources.every((source) => source.quote === null);
}

function addProposalSources(ctx: Context, id: string, sources: readonly Source[]): void {
  for (const { blockId, quote } of sources) addProposalSource(ctx, id, blockId, quote);
}

function keepTraits(ctx: Context, id: string, { mayConflict, standing = false }: Traits): void {
  if (mayConflict !== undefined) recordFinding(ctx, { id, mayConflict, standing });
}

function strengthen(ctx: Context, { outcome, id }: Repeat, { change, origin, sources }: Candidate): void {
  // The assistant repeating a fact is no evidence for it.
  const evidence = sources.filter(
    ({ blockId }) => origin === 'asked' || getBlock(ctx, BOOKKEEPING, blockId).role !== 'assistant',
  );
  if (outcome === 'known' && !isLink(change)) addSources(ctx, id, evidence);
  if (outcome !== 'pending') return;
  addProposalSources(ctx, id, evidence);
  // Now that the user has asked for it, it is no longer the agent's to decide.
  if (origin === 'asked') markAsked(ctx, id);
}

/** Notes how some blocks are now, so that a later change to one makes the proposal stale. */
export function watchTargets(
  ctx: Context,
  id: string,
  blockIds: readonly string[],
  as: 'changed' | 'displaced' | 'linked',
): void {
  for (const blockId of blockIds) {
    const seen = digestOf(getBlock(ctx, BOOKKEEPING, blockId));
    // A link holds however its ends are reworded.
    setTarget(ctx, { id, blockId, displaced: as === 'displaced', digest: as === 'linked' ? null : seen });
  }
}

/** A proposer gives words. What it leaves at its default stays as the memories that it rewrites have it. */
function inheriting(ctx: Context, { change, origin, threadId }: NewProposal): Change {
  if (origin === 'user' || (change.kind !== 'revise' && change.kind !== 'merge')) return change;
  const targets = findBlocks(ctx, BOOKKEEPING, targetsOf(change)).filter(({ tier }) => tier === 'ltm');
  const { draft } = change;
  const had = spanning(targets.map(draftFrom));
  const [scope = null, ...otherScopes] = new Set(targets.map((target) => target.scope));
  // In a project's own conversation, "everywhere" was chosen.
  const keepsScope = otherScopes.length === 0 && !(threadId && findThread(ctx, threadId)?.scope === scope);
  // A newer fact has its own dates.
  const keepsDates = !(change.kind === 'revise' && change.supersedes);
  const [validFrom, validUntil] = [draft.validFrom ?? had.validFrom, draft.validUntil ?? had.validUntil];
  return {
    ...change,
    draft: {
      ...draft,
      type: draft.type === 'fact' ? had.type : draft.type,
      scope: draft.scope ?? (keepsScope ? scope : null),
      ...(keepsDates && (validFrom ?? -Infinity) <= (validUntil ?? Infinity) && { validFrom, validUntil }),
    },
  };
}

/** Masks it, drops the sources that do not hold their quotes, and gives it its digest. It needs a transaction. */
export function checked(ctx: Context, proposal: NewProposal): NewProposal & Candidate {
  const whole = inheriting(ctx, proposal);
  const change = 'draft' in whole ? { ...whole, draft: safeDraft(whole.draft) } : whole;
  const reason = proposal.reason ? safeToStore(proposal.reason) : null;
  return {
    ...proposal,
    change,
    reason,
    sources: checkedSources(ctx, proposal.sources ?? []),
    claim: claimOfChange(ctx, change),
  };
}

export function storeProposal(ctx: Context, candidate: NewProposal & Candidate): string {
  const { change, claim, origin, madeBy, threadId, batchId, sources, reason = null, displacedIds = [] } = candidate;
  for (const blockId of [...targetsOf(change), ...displacedIds]) getBlock(ctx, BOOKKEEPING, blockId);
  const id = newId(ctx.random, 'prp');
  const createdAt = ctx.clock.now();
  insertProposal(ctx, {
    id,
    kind: change.kind,
    origin,
    state: 'pending',
    madeBy,
    threadId,
    batchId,
    createdAt,
    claim,
    reason,
    change,
  });
  addProposalSources(ctx, id, sources);
  citePrivateLenders(ctx, id, candidate);
  keepTraits(ctx, id, candidate);
  if (candidate.private) markPrivate(ctx, id, 'extractor');
  watchTargets(ctx, id, displacedIds, 'displaced');
  watchTargets(ctx, id, targetsOf(change), isLink(change) ? 'linked' : 'changed');
  kindOf(change).queued?.(ctx, change, id, reason);
  return id;
}

/** Checks a proposal, looks for what it repeats, and queues it if that is nothing. */
export function propose(ctx: Context, proposal: NewProposal): Proposed {
  return ctx.store.atomically((): Proposed => {
    const sound = checked(ctx, proposal);
    const change = inLendersProject(ctx, sound);
    if (!change || lacksQuote(sound, sound.sources)) return { outcome: 'unquoted' };
    const candidate = change === sound.change ? sound : checked(ctx, { ...sound, change });
    const repeat = findRepeat(ctx, candidate);
    if (!repeat) return { outcome: 'proposed', id: storeProposal(ctx, candidate) };
    strengthen(ctx, repeat, candidate);
    if (repeat.outcome === 'pending' && candidate.mayConflict) keepTraits(ctx, repeat.id, candidate);
    if (candidate.private && repeat.outcome === 'pending') markPrivate(ctx, repeat.id, 'extractor');
    return repeat;
  });
}

/** Refines a pending proposal from later words. The user's own edit is kept. False if it lacks a quote, or has no wording. */
export function amend(
  ctx: Context,
  id: string,
  { draft, ...evidence }: Traits & Pick<NewProposal, 'inView' | 'reason'> & { draft: Draft; sources: Source[] },
): boolean {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, BOOKKEEPING, id);
    if (!('draft' in proposal.change)) return false;
    const amended = { ...proposal, ...evidence, change: { ...proposal.change, draft } };
    // Its earlier sources still vouch for the words that it keeps.
    const written = { ...amended, sources: [...proposal.sources, ...evidence.sources] };
    const placed = inLendersProject(ctx, written);
    if (!placed) return false;
    const { change, claim, sources, reason = null } = checked(ctx, { ...amended, change: placed });
    if (lacksQuote(proposal, sources)) return false;
    setChange(ctx, { id, change, claim, reason });
    addProposalSources(ctx, id, sources);
    citePrivateLenders(ctx, id, written);
    keepTraits(ctx, id, evidence);
    if (evidence.private) markPrivate(ctx, id, 'extractor');
    // The agent's advice was on other words.
    dropAdvice(ctx, id);
    return true;
  });
}

export function withdraw(ctx: Context, id: string): void {
  ctx.store.transaction(() => {
    getPending(ctx, BOOKKEEPING, id);
    setProposalState(ctx, 'withdrawn', null, id);
    dropProposedEdge(ctx, id);
  });
}

/** Links two proposed memories. The edge is made when the second of them is approved. */
export function linkProposals(ctx: Context, fromId: string, toId: string, type: EdgeType, reason: string | null): void {
  addProposalLink(ctx, { fromId, toId, type, reason: reason && safeToStore(reason) });
}
