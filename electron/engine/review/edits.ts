import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import { type Change, Draft, type DraftPatch, draftsOf, patchDraft, type Proposal } from '#shared/proposal.ts';
import { type Context, parseInput } from '../kernel/index.ts';
import { findBlock, getBlock } from '../memory/index.ts';
import { draftFrom, requireOrderedDates, targetsOf } from './change.ts';
import { decide } from './gate.ts';
import { getPending, getProposal } from './proposals.ts';
import { typedDraft, watchTarget } from './propose.ts';
import { claimKeyOf } from './repeats/find.ts';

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
  ctx.store.run('DELETE FROM proposal_target WHERE proposalId = ? AND blockId = ?', id, mergeIntoId);
  ctx.store.run('UPDATE proposal SET mergeIntoId = ? WHERE id = ?', targetId, id);
  if (targetId !== null) watchTarget(ctx, id, targetId, 'changed');
}

/** Keeps an edit without deciding. Null goes back to what was proposed. */
export function saveEdits(ctx: Context, id: string, drafts: Draft[] | null): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, id);
    firstDraft(proposal);
    drafts?.forEach(requireOrderedDates);
    if (drafts === null) setMergeTarget(ctx, proposal, null);
    ctx.store.run(
      'UPDATE proposal SET edits = ? WHERE id = ?',
      drafts && JSON.stringify(drafts.map((draft) => typedDraft(ctx, draft))),
      id,
    );
    return getProposal(ctx, id);
  });
}

export function approveAsUser(ctx: Context, id: string, edit: DraftPatch | undefined): Proposal {
  return ctx.store.transaction(() => {
    if (edit && Object.values<unknown>(edit).some((value) => value !== undefined)) {
      const proposal = getPending(ctx, id);
      saveEdits(ctx, id, [patchDraft(firstDraft(proposal), edit), ...draftsOf(proposal).slice(1)]);
    }
    return decide(ctx, id, { decision: 'approve', by: 'user' });
  });
}

/** Makes a new memory an addition to one that exists. It starts as both texts, for the user to blend and approve. */
export function mergeInto(ctx: Context, id: string, targetId: string): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, id);
    const { change } = proposal;
    if (change.kind !== 'create')
      throw new ReverieError('invalid-input', 'Only a new memory can be merged into another.');
    const target = getBlock(ctx, targetId);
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
  let block = findBlock(ctx, id);
  while (block?.status === 'superseded' && !seen.has(block.id)) {
    seen.add(block.id);
    const [next] = ctx.store.column<string>(
      `SELECT fromId FROM edge WHERE toId = ? AND type = 'supersedes' AND state = 'approved' ORDER BY id DESC`,
      block.id,
    );
    block = next === undefined ? undefined : findBlock(ctx, next);
  }
  return block?.status === 'active' || block?.status === 'archived' ? block : undefined;
}

function retargeted(ctx: Context, change: Change): Change | null {
  if (change.kind === 'create') return change;
  if (change.kind === 'link') return null;
  const heirs = targetsOf(change).flatMap((id) => heirOf(ctx, id) ?? []);
  const [heir] = heirs;
  if (!heir) return change.kind === 'revise' ? { kind: 'create', draft: change.draft } : null;
  if (change.kind === 'merge') {
    const targetIds = [...new Set(heirs.map((block) => block.id))];
    return targetIds.length > 1
      ? { ...change, targetIds }
      : { kind: 'revise', targetId: heir.id, draft: change.draft, supersedes: false };
  }
  // A promotion moves a memory as it is, so it must not bring older words back.
  if (change.kind === 'promote')
    return { ...change, targetId: heir.id, draft: { ...draftFrom(heir), level: change.draft.level } };
  return { ...change, targetId: heir.id };
}

/** Points a stale proposal at its targets as they are now. It still needs a verdict. */
export function bringUpToDate(ctx: Context, id: string): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, id);
    if (!proposal.stale) return proposal;
    if (proposal.mergeIntoId !== null) {
      const heir = heirOf(ctx, proposal.mergeIntoId);
      return heir?.tier === 'ltm' ? mergeInto(ctx, id, heir.id) : saveEdits(ctx, id, null);
    }
    const change = retargeted(ctx, proposal.change);
    if (!change)
      throw new ReverieError(
        'conflict',
        'The memory that this was about is gone, so there is nothing to apply it to. Reject it.',
      );
    ctx.store.run(
      'UPDATE proposal SET kind = ?, change = ?, claim = ? WHERE id = ?',
      change.kind,
      JSON.stringify(change),
      claimKeyOf(change),
      id,
    );
    ctx.store.run('DELETE FROM proposal_target WHERE proposalId = ? AND NOT displaced', id);
    ctx.store.run('DELETE FROM advice WHERE proposalId = ?', id);
    for (const blockId of targetsOf(change)) watchTarget(ctx, id, blockId, 'changed');
    return getProposal(ctx, id);
  });
}
