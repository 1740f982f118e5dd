import type { BulkResult } from '#shared/api/review.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import { draftsOf, type Proposal, type Verdict } from '#shared/proposal.ts';
import {
  BOOKKEEPING,
  decideEdge,
  dropAdviceOnLinksOf,
  dropWhatCameWith,
  findVerdict,
  FORGOTTEN,
  getBlock,
  hasBlock,
  insertVerdict,
  markUndone,
  reopenCorrectedBy,
  setProposalState,
  verdictSeq,
} from '../data/index.ts';
import { type Context, newId, type Task } from '../kernel/index.ts';
import { changeByVerdict } from '../memory/index.ts';
import { fileMemoriesOf } from '../names/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { followCorrections } from './derived.ts';
import { quoted } from './drafts.ts';
import { type Applying, cannotUndo, create, joinLinkedProposals, withinCoreBudget } from './effects.ts';
import { isLink, kindOf, touchedBy } from './kinds.ts';
import { requireAgentMayDecide } from './policy.ts';
import { findProposals, getPending, getProposal } from './proposals.ts';
import { indexClaims } from './repeats/find.ts';

export interface Decision {
  decision: 'approve' | 'reject';
  by: Verdict['by'];
  reason?: string | null;
  /** The version of the proposal that it is on. */
  seen?: string;
}

function record(
  ctx: Context,
  proposalId: string,
  { decision, by, reason }: Pick<Verdict, 'decision' | 'by'> & Pick<Decision, 'reason'>,
): Verdict {
  const verdict = {
    id: newId(ctx.random, 'vrd'),
    proposalId,
    decision,
    by,
    reason: reason ? safeToStore(reason) : null,
    undoneBy: null,
    at: ctx.clock.now(),
  };
  insertVerdict(ctx, verdict);
  return verdict;
}

function addsToCore(proposal: Proposal): boolean {
  return draftsOf(proposal).some((draft) => draft.level === 'core');
}

function apply(applying: Applying): void {
  const { ctx, proposal, verdictId } = applying;
  function change(): void {
    kindOf(proposal.change).apply(applying, proposal.change);
    for (const splitOff of draftsOf(proposal).slice(1)) create(applying, splitOff);
    joinLinkedProposals(applying);
  }
  if (addsToCore(proposal)) withinCoreBudget(applying, change);
  else change();
  indexClaims(ctx, verdictId);
  fileMemoriesOf(ctx, verdictId);
  followCorrections(ctx, proposal, verdictId);
  if (kindOf(proposal.change).effect !== 'adds' || proposal.mergeIntoId !== null)
    dropAdviceOnLinksOf(ctx, BOOKKEEPING, verdictId);
}

/** The one gate: long-term memory changes here, and in `undo`, and nowhere else. It needs a transaction around it. */
export function giveVerdict(ctx: Context, proposal: Proposal, decision: Decision): string {
  const approved = decision.decision === 'approve';
  if (decision.by === 'agent') requireAgentMayDecide(ctx, proposal);
  if (approved && proposal.stale) {
    throw new ReverieError(
      'conflict',
      'The memory that this would change has changed since it was proposed, so nothing was overwritten. Bring the proposal up to date, or reject it.',
    );
  }
  const { id } = record(ctx, proposal.id, decision);
  const state = approved ? 'approved' : 'rejected';
  setProposalState(ctx, state, id, proposal.id);
  decideEdge(ctx, state, id, proposal.id);
  const advised = decision.by === 'agent' ? proposal.advice?.edit : null;
  if (approved) apply({ ctx, verdictId: id, proposal: advised ? { ...proposal, edits: [advised] } : proposal });
  else reopenCorrectedBy(ctx, proposal.id);
  return id;
}

/** The state is read under the write lock, so of two verdicts from two processes only the first applies. */
export function decide(ctx: Context, proposalId: string, decision: Decision): Proposal {
  return ctx.store.transaction(() => {
    giveVerdict(ctx, getPending(ctx, BOOKKEEPING, proposalId, decision.seen), decision);
    return getProposal(ctx, BOOKKEEPING, proposalId);
  });
}

/** Forgetting takes versions and whole memories, and an approval cannot be taken back to what is gone. */
function requireNothingForgotten(ctx: Context, proposal: Proposal): void {
  if (proposal.state !== 'approved' || isLink(proposal.change)) return;
  if (['tracks', 'arranges'].includes(kindOf(proposal.change).effect)) return;
  if (proposal.blockIds.length === 0) throw cannotUndo('the version that it stored has been forgotten.');
  if (touchedBy(proposal).some((id) => !hasBlock(ctx, BOOKKEEPING, id)))
    throw cannotUndo('the memory that it replaced has been forgotten. Edit or prune the newer one instead.');
}

/** Takes back a verdict, named by its own id or its proposal's. The proposal is pending again, unless it was the user's own or is forgotten. */
export function undo(ctx: Context, id: string): Verdict {
  return ctx.store.transaction(() => {
    const proposal = getProposal(ctx, BOOKKEEPING, findVerdict(ctx, BOOKKEEPING, id)?.proposalId ?? id);
    const { verdictId } = proposal;
    if (verdictId === null || (id !== proposal.id && id !== verdictId))
      throw new ReverieError(
        'conflict',
        `There is nothing to undo on ${quoted(proposal)}: that verdict does not stand.`,
      );
    requireNothingForgotten(ctx, proposal);
    const undone = record(ctx, proposal.id, { decision: 'undo', by: 'user' });
    kindOf(proposal.change).undo({ ctx, proposal, verdictId, undoId: undone.id });
    indexClaims(ctx, undone.id);
    dropAdviceOnLinksOf(ctx, BOOKKEEPING, undone.id);
    dropWhatCameWith(ctx, 'verdict', verdictId);
    markUndone(ctx, undone.id, verdictId);
    followCorrections(ctx, proposal, undone.id, verdictId);
    const askAgain = proposal.origin !== 'user' && proposal.text !== FORGOTTEN;
    setProposalState(ctx, askAgain ? 'pending' : 'withdrawn', null, proposal.id);
    fileMemoriesOf(ctx, undone.id);
    return undone;
  });
}

/** Makes current again a memory whose successors are leaving the store, where the verdict cannot be undone as a whole. */
export function reinstate(ctx: Context, { id, validUntil }: Pick<Block, 'id' | 'validUntil'>): void {
  const last = findVerdict(ctx, BOOKKEEPING, getBlock(ctx, BOOKKEEPING, id).verdictId);
  if (!last) throw new TypeError('Only a verdict supersedes a memory.');
  const undone = record(ctx, last.proposalId, { decision: 'undo', by: 'user' });
  changeByVerdict(ctx, undone.id, id, { status: 'active', validUntil });
  indexClaims(ctx, undone.id);
}

/** One that cannot be done is reported, and does not hold up the rest. */
function eachOf(ctx: Context, ids: Iterable<string>, work: (id: string) => string): BulkResult {
  return ctx.store.transaction(() => {
    const result: BulkResult = { verdictIds: [], failed: [] };
    for (const id of new Set(ids)) {
      try {
        result.verdictIds.push(work(id));
      } catch (error) {
        if (!hasCode(error, 'conflict', 'not-found', 'forbidden', 'invalid-input')) throw error;
        result.failed.push({ id, code: error.code, message: error.message });
      }
    }
    return result;
  });
}

function mayFailHalfway(proposal: Proposal): boolean {
  return kindOf(proposal.change).effect !== 'adds' || addsToCore(proposal);
}

export function decideMany(
  ctx: Context,
  ids: readonly string[],
  decision: Omit<Decision, 'seen'>,
  seen: Readonly<Record<string, string>> = {},
): BulkResult {
  return ctx.store.transaction(() => {
    // Before the first verdict, since one that the user gives now may change the version of the next.
    const changed = findProposals(ctx, BOOKKEEPING, Object.keys(seen)).filter(
      ({ id, version }) => version !== seen[id],
    );
    const outdated = new Map(changed.map(({ id }) => [id, seen[id]]));
    return eachOf(ctx, ids, (id) => {
      const proposal = getPending(ctx, BOOKKEEPING, id, outdated.get(id));
      const give = (): string => giveVerdict(ctx, proposal, decision);
      // A savepoint makes FTS5 flush, so only those that might need one get one.
      return mayFailHalfway(proposal) ? ctx.store.transaction(give) : give();
    });
  });
}

/** Takes verdicts' ids or proposals', and undoes the newest first, since it may rest on an older one. */
export function undoMany(ctx: Context, ids: readonly string[]): BulkResult {
  const place = new Map(ids.map((id) => [id, verdictSeq(ctx, { id })]));
  const newestFirst = ids.toSorted((one, other) => (place.get(other) ?? 0) - (place.get(one) ?? 0));
  return eachOf(ctx, newestFirst, (id) => undo(ctx, id).id);
}

export const UNDO_MANY: Task<readonly string[], BulkResult> = {
  name: 'undo-verdicts',
  title: 'Undoing',
  run: (ctx, ids, work) =>
    work.alone(() =>
      ctx.store.transaction(() => {
        const result = undoMany(ctx, ids);
        work.settle();
        return result;
      }),
    ),
};
