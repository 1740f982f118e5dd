import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import { Draft, type DraftPatch, draftsOf, patchDraft, type Proposal } from '#shared/proposal.ts';
import {
  dropAdvice,
  dropTargets,
  edgesOf,
  findBlock,
  getBlock,
  setChange,
  setEdits,
  setMergeInto,
  THE_USER,
} from '../data/index.ts';
import { type Context, parseInput } from '../kernel/index.ts';
import { draftFrom, requireOrderedDates, typedDraft } from './drafts.ts';
import { decide } from './gate.ts';
import { kindOf, targetsOf } from './kinds.ts';
import { getPending, getProposal } from './proposals.ts';
import { watchTargets } from './propose.ts';
import { claimOfChange } from './repeats/find.ts';

export function firstDraft(proposal: Proposal): Draft {
  const [draft] = draftsOf(proposal);
  if (!draft)
    throw new ReverieError(
      'invalid-input',
      `A proposal to ${proposal.kind} has no wording to edit. Approve it or reject it.`,
    );
  return draft;
}

function setMergeTarget(ctx: Context, { id, mergeIntoId }: Proposal, targetId: string | null): void {
  if (mergeIntoId !== null) dropTargets(ctx, id, [mergeIntoId]);
  setMergeInto(ctx, targetId, id);
  if (targetId !== null) watchTargets(ctx, id, [targetId], 'changed');
}

/** Keeps an edit without deciding. Null goes back to what was proposed. */
export function saveEdits(ctx: Context, id: string, drafts: Draft[] | null): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, THE_USER, id);
    firstDraft(proposal);
    drafts?.forEach(requireOrderedDates);
    if (drafts === null) setMergeTarget(ctx, proposal, null);
    setEdits(ctx, drafts && drafts.map((draft) => typedDraft(ctx, draft)), id);
    return getProposal(ctx, THE_USER, id);
  });
}

export function approveAsUser(ctx: Context, id: string, edit: DraftPatch | undefined): Proposal {
  return ctx.store.transaction(() => {
    if (edit && Object.values<unknown>(edit).some((value) => value !== undefined)) {
      const proposal = getPending(ctx, THE_USER, id);
      saveEdits(ctx, id, [patchDraft(firstDraft(proposal), edit), ...draftsOf(proposal).slice(1)]);
    }
    return decide(ctx, id, { decision: 'approve', by: 'user' });
  });
}

/** Makes a new memory an addition to one that exists. It starts as both texts, for the user to blend and approve. */
export function mergeInto(ctx: Context, id: string, targetId: string): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, THE_USER, id);
    const { change } = proposal;
    if (kindOf(change).effect !== 'adds' || !('draft' in change))
      throw new ReverieError('invalid-input', 'Only a new memory can be merged into another.');
    const target = getBlock(ctx, THE_USER, targetId);
    if (target.tier !== 'ltm' || target.status !== 'active')
      throw new ReverieError('invalid-input', `${targetId} is not a current long-term memory. Choose one that is.`);
    const own = proposal.mergeIntoId === null ? proposal.text : change.draft.text;
    setMergeTarget(ctx, proposal, targetId);
    return saveEdits(ctx, id, [parseInput(Draft, { ...draftFrom(target), text: `${target.text} ${own}` })]);
  });
}

/** What stands in a block's place today: itself, or whatever superseded it. */
function heirOf(ctx: Context, id: string): Block | undefined {
  const seen = new Set<string>();
  let block = findBlock(ctx, THE_USER, id);
  while (block?.status === 'superseded' && !seen.has(block.id)) {
    seen.add(block.id);
    const { id: oldId } = block;
    const next = edgesOf(ctx, THE_USER, oldId).findLast(
      ({ toId, type, state }) => toId === oldId && type === 'supersedes' && state === 'approved',
    );
    block = next && findBlock(ctx, THE_USER, next.fromId);
  }
  return block?.status === 'active' || block?.status === 'archived' ? block : undefined;
}

/** Points a stale proposal at its targets as they are now. It still needs a verdict. */
export function bringUpToDate(ctx: Context, id: string): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, THE_USER, id);
    if (!proposal.stale) return proposal;
    if (proposal.mergeIntoId !== null) {
      const heir = heirOf(ctx, proposal.mergeIntoId);
      return heir?.tier === 'ltm' ? mergeInto(ctx, id, heir.id) : saveEdits(ctx, id, null);
    }
    const targetIds = targetsOf(proposal.change);
    const change = kindOf(proposal.change).retarget(
      proposal.change,
      targetIds.flatMap((targetId) => heirOf(ctx, targetId) ?? []),
    );
    if (!change)
      throw new ReverieError(
        'conflict',
        'The memory that this was about is gone, so there is nothing to apply it to. Reject it.',
      );
    setChange(ctx, { id, change, claim: claimOfChange(ctx, change), reason: null });
    dropTargets(ctx, id, targetIds);
    dropAdvice(ctx, id);
    watchTargets(ctx, id, targetsOf(change), 'changed');
    return getProposal(ctx, THE_USER, id);
  });
}
