import type { Changed } from '#shared/api/review.ts';
import { ReverieError } from '#shared/errors.ts';
import { type Block, type BlockState, type EdgeType, KnowledgeType, MADE_BY_USER } from '#shared/memory.ts';
import { type Change, type Draft, draftOf, spelledOut } from '#shared/proposal.ts';
import { getBlock, THE_USER, versionsOf } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { draftFrom, isSameState, quoted, requireOrderedDates, spanning, typedDraft } from './drafts.ts';
import { giveVerdict } from './gate.ts';
import { isLink, kindOf, targetsOf } from './kinds.ts';
import { changedSince, getProposal } from './proposals.ts';
import { checked, storeProposal } from './propose.ts';
import { claimOfChange, memoriesClaiming } from './repeats/find.ts';
import { isCurrent } from './succession.ts';

/** A memory for the user to change. With `seen`, it must still be as it was at that version. */
export function memoryAsSeen(ctx: Context, id: string, seen: number | undefined): Block {
  const block = getBlock(ctx, THE_USER, id);
  if (block.status === 'retracted')
    throw new ReverieError('conflict', `${quoted(block)} was undone, so it cannot be changed. Remember it again.`);
  if (seen === undefined || seen === block.version) return block;
  const shown = versionsOf(ctx, THE_USER, id).find(({ version }) => version === seen);
  if (shown && isSameState(shown, block)) return block;
  const words = (state: BlockState): string =>
    [spelledOut(state), state.tier === 'stm' && 'short-term', !isCurrent(state) && state.status]
      .filter(Boolean)
      .join(', ');
  throw changedSince('This memory', words(block), shown && words(shown));
}

/** What the user types is its own verdict, so it goes through the same gate and can be undone in the same way. */
export function changeAsUser(ctx: Context, makeChange: () => Change): Changed {
  return ctx.store.transaction(() => {
    const typed = makeChange();
    const change = 'draft' in typed ? { ...typed, draft: typedDraft(ctx, typed.draft) } : typed;
    if ('draft' in change) requireOrderedDates(change.draft);
    const proposalId = storeProposal(ctx, checked(ctx, { change, origin: 'user', madeBy: MADE_BY_USER }));
    const verdictId = giveVerdict(ctx, getProposal(ctx, THE_USER, proposalId), { decision: 'approve', by: 'user' });
    const changed = isLink(change) ? [] : getProposal(ctx, THE_USER, proposalId).blockIds;
    const [id = ''] = [...changed, ...targetsOf(change)];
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

export function promotion(ctx: Context, block: Block): Change {
  if (block.level === 'core') throw new ReverieError('invalid-input', `${quoted(block)} is already in core memory.`);
  // Format 1 filed whatever was demoted as an observation, so its type is in its history.
  const typed = versionsOf(ctx, THE_USER, block.id).findLast(({ type }) => KnowledgeType.safeParse(type).success);
  const draft = draftFrom({ ...block, type: typed?.type ?? block.type });
  return {
    kind: 'promote',
    targetId: block.id,
    draft: { ...draft, level: block.tier === 'stm' ? 'knowledge' : 'core' },
  };
}

export function merging(blocks: readonly Block[], text: string): Change {
  const drafts = blocks.map(draftFrom);
  const [first] = drafts;
  if (!first || drafts.length < 2) throw new ReverieError('invalid-input', 'A merge needs two different memories.');
  const replaced = blocks.find(({ status }) => status === 'superseded');
  if (replaced) throw new ReverieError('conflict', `${quoted(replaced)} has already been replaced or merged.`);
  // The result must apply wherever any of its parts did.
  const scope = drafts.every((draft) => draft.scope === first.scope) ? first.scope : null;
  return {
    kind: 'merge',
    targetIds: blocks.map(({ id }) => id),
    draft: { ...first, ...spanning(drafts), text, scope },
  };
}

export function linking(ctx: Context, link: { fromId: string; toId: string; type: EdgeType }): Change {
  if (link.fromId === link.toId)
    throw new ReverieError('invalid-input', 'A memory cannot be linked to itself. Choose another.');
  const change = { kind: 'link', ...link } as const;
  if (kindOf(change).knownAs(ctx, change, () => []))
    throw new ReverieError('conflict', 'These two are already linked in that way.');
  return change;
}
