import type { Changed } from '#shared/api/review.ts';
import { ReverieError } from '#shared/errors.ts';
import { type EdgeType, MADE_BY_USER } from '#shared/memory.ts';
import { type Change, type Draft, draftOf } from '#shared/proposal.ts';
import { getBlock, THE_USER } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { draftFrom, requireOrderedDates, typedDraft } from './drafts.ts';
import { giveVerdict } from './gate.ts';
import { kindOf, targetsOf } from './kinds.ts';
import { getProposal } from './proposals.ts';
import { checked, storeProposal } from './propose.ts';
import { claimOfChange, memoriesClaiming } from './repeats/find.ts';

/** What the user types is its own verdict, so it goes through the same gate and can be undone in the same way. */
export function changeAsUser(ctx: Context, makeChange: () => Change): Changed {
  return ctx.store.transaction(() => {
    const typed = makeChange();
    const change = 'draft' in typed ? { ...typed, draft: typedDraft(ctx, typed.draft) } : typed;
    if ('draft' in change) requireOrderedDates(change.draft);
    const proposalId = storeProposal(ctx, checked(ctx, { change, origin: 'user', madeBy: MADE_BY_USER }));
    const verdictId = giveVerdict(ctx, getProposal(ctx, THE_USER, proposalId), { decision: 'approve', by: 'user' });
    const [id = ''] = [...getProposal(ctx, THE_USER, proposalId).blockIds, ...targetsOf(change)];
    return { id, verdictId };
  });
}

/** The very same memory is not stored twice: remembering it again is a new version of the one that is there. */
export function remembering(ctx: Context, draft: Draft): Change {
  const same = memoriesClaiming(ctx, claimOfChange(ctx, { kind: 'create', draft })).find(
    (block) => JSON.stringify(draftOf(draftFrom(block))) === JSON.stringify(draft),
  );
  return same ? { kind: 'revise', targetId: same.id, draft, supersedes: false } : { kind: 'create', draft };
}

export function promotion(ctx: Context, targetId: string): Change {
  const block = getBlock(ctx, THE_USER, targetId);
  if (block.level === 'core') throw new ReverieError('invalid-input', `${targetId} is already in core memory.`);
  return {
    kind: 'promote',
    targetId,
    draft: { ...draftFrom(block), level: block.tier === 'stm' ? 'knowledge' : 'core' },
  };
}

export function merging(ctx: Context, ids: readonly string[], text: string): Change {
  const targetIds = [...new Set(ids)];
  const drafts = targetIds.map((id) => draftFrom(getBlock(ctx, THE_USER, id)));
  const [first] = drafts;
  if (!first || drafts.length < 2) throw new ReverieError('invalid-input', 'A merge needs two different memories.');
  // The result must apply wherever any of its parts did.
  const scope = drafts.every((draft) => draft.scope === first.scope) ? first.scope : null;
  const level = drafts.some((draft) => draft.level === 'core') ? 'core' : 'knowledge';
  return { kind: 'merge', targetIds, draft: { ...first, text, scope, level } };
}

export function linking(ctx: Context, link: { fromId: string; toId: string; type: EdgeType }): Change {
  if (link.fromId === link.toId)
    throw new ReverieError('invalid-input', 'A memory cannot be linked to itself. Choose another.');
  const change = { kind: 'link', ...link } as const;
  if (kindOf(change).knownAs(ctx, change, () => []))
    throw new ReverieError('conflict', 'These two are already linked in that way.');
  return change;
}
