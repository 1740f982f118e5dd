import { ReverieError } from '#shared/errors.ts';
import { Draft, type DraftPatch, draftsOf, patchDraft, type Proposal } from '#shared/proposal.ts';
import {
  dropAdvice,
  dropTargets,
  getBlock,
  setChange,
  setEdits,
  setMergeInto,
  THE_USER,
  versionsOf,
} from '../data/index.ts';
import { type Context, parseInput } from '../kernel/index.ts';
import { draftFrom, quoted, requireOrderedDates, spanning, typedDraft } from './drafts.ts';
import { decide } from './gate.ts';
import { kindOf, targetsOf } from './kinds.ts';
import { getPending, getProposal } from './proposals.ts';
import { linkProposals, watchTargets } from './propose.ts';
import { claimOfChange } from './repeats/find.ts';
import { heirOf, proposalThatMade } from './succession.ts';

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
export function saveEdits(ctx: Context, id: string, drafts: Draft[] | null, seen?: string): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, THE_USER, id, seen);
    firstDraft(proposal);
    drafts?.forEach(requireOrderedDates);
    if (drafts === null) setMergeTarget(ctx, proposal, null);
    setEdits(ctx, drafts && drafts.map((draft) => typedDraft(ctx, draft)), id);
    return getProposal(ctx, THE_USER, id);
  });
}

export function approveAsUser(ctx: Context, id: string, edit: DraftPatch | undefined, seen?: string): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, THE_USER, id, seen);
    if (edit && Object.values<unknown>(edit).some((value) => value !== undefined))
      saveEdits(ctx, id, [patchDraft(firstDraft(proposal), edit), ...draftsOf(proposal).slice(1)]);
    return decide(ctx, id, { decision: 'approve', by: 'user' });
  });
}

function fieldsChanged(draft: Draft, from: Draft): DraftPatch {
  const before = new Map(Object.entries<unknown>(from));
  return Object.fromEntries(Object.entries(draft).filter(([field, value]) => value !== before.get(field)));
}

/** A proposal's own words, and the fields that the user has set, without what an earlier merge brought. */
function ownPart(ctx: Context, proposal: Proposal, proposed: Draft): DraftPatch & Pick<Draft, 'text'> {
  const draft = firstDraft(proposal);
  if (proposal.mergeIntoId === null) return { ...fieldsChanged(draft, proposed), text: draft.text };
  const versions = versionsOf(ctx, THE_USER, proposal.mergeIntoId);
  const brought = versions.findLast(({ text }) => draft.text.startsWith(`${text} `));
  const earlier = draftFrom({ ...getBlock(ctx, THE_USER, proposal.mergeIntoId), ...brought });
  return {
    ...fieldsChanged(draft, { ...earlier, ...spanning([earlier, proposed]) }),
    text: brought ? draft.text.slice(brought.text.length + 1) : draft.text,
  };
}

/** Makes a new memory an addition to one that exists. It starts as both texts, for the user to blend and approve. */
export function mergeInto(ctx: Context, id: string, targetId: string, seen?: string): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, THE_USER, id, seen);
    const { change } = proposal;
    if (kindOf(change).effect !== 'adds' || !('draft' in change))
      throw new ReverieError('invalid-input', 'Only a new memory can be merged into another.');
    const target = getBlock(ctx, THE_USER, targetId);
    if (target.tier !== 'ltm' || target.status !== 'active')
      throw new ReverieError(
        'invalid-input',
        `${quoted(target)} is not a current long-term memory. Choose one that is.`,
      );
    const own = ownPart(ctx, proposal, change.draft);
    const base = draftFrom(target);
    const merged = { ...base, ...spanning([base, change.draft]), ...own, text: `${target.text} ${own.text}` };
    setMergeTarget(ctx, proposal, targetId);
    return saveEdits(ctx, id, [parseInput(Draft, merged), ...draftsOf(proposal).slice(1)]);
  });
}

/** The memory that it was to be merged into is gone. What the user wrote stays. */
function standAlone(ctx: Context, proposal: Proposal): Proposal {
  const proposed = firstDraft({ ...proposal, edits: null });
  const own = patchDraft(proposed, ownPart(ctx, proposal, proposed));
  setMergeTarget(ctx, proposal, null);
  return saveEdits(ctx, proposal.id, [own, ...draftsOf(proposal).slice(1)]);
}

/** Points a stale proposal at its targets as they are now. It still needs a verdict. */
export function bringUpToDate(ctx: Context, id: string): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, THE_USER, id);
    if (!proposal.stale) return proposal;
    if (proposal.mergeIntoId !== null) {
      const heir = heirOf(ctx, proposal.mergeIntoId);
      return heir?.tier === 'ltm' ? mergeInto(ctx, id, heir.id) : standAlone(ctx, proposal);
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
    // What it was to replace has been undone, and may yet be approved again.
    if (change.kind === 'create')
      for (const maker of targetIds.flatMap((targetId) => proposalThatMade(ctx, targetId) ?? []))
        if (maker.state !== 'approved') linkProposals(ctx, id, maker.id, 'supersedes', proposal.reason);
    setChange(ctx, { id, change, claim: claimOfChange(ctx, change), reason: null });
    dropTargets(ctx, id, targetIds);
    dropAdvice(ctx, id);
    watchTargets(ctx, id, targetsOf(change), 'changed');
    return getProposal(ctx, THE_USER, id);
  });
}
