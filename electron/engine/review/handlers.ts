import type { reviewMethods } from '#shared/api/review.ts';
import { type Draft, draftOf, type Proposal } from '#shared/proposal.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { getBlock } from '../memory/index.ts';
import { draftFrom } from './change.ts';
import { decide, undo } from './gate.ts';
import { changeAsUser, promotion } from './own-changes.ts';
import { getPending, getProposal, selectProposals } from './proposals.ts';
import { safeDraft } from './propose.ts';

function saveEdits(ctx: Context, id: string, drafts: Draft[] | null): Proposal {
  return ctx.store.transaction(() => {
    getPending(ctx, id);
    ctx.store.run('UPDATE proposal SET edits = ? WHERE id = ?', drafts && JSON.stringify(drafts.map(safeDraft)), id);
    return getProposal(ctx, id);
  });
}

function patched(draft: Draft, patch: Partial<Draft>): Draft {
  return { ...draft, ...Object.fromEntries(Object.entries<unknown>(patch).filter(([, value]) => value !== undefined)) };
}

export const reviewFeature: Feature<typeof reviewMethods> = {
  handlers: {
    'proposals.list': (ctx, { state }) => ({ proposals: selectProposals(ctx, 'state = ? ORDER BY seq', state) }),
    'proposals.count': (ctx) => ({
      pending: ctx.store.number(`SELECT count(*) FROM proposal WHERE state = 'pending'`),
    }),
    'proposals.edit': (ctx, { id, drafts }) => saveEdits(ctx, id, drafts),
    'proposals.approve': (ctx, { id, edit }) =>
      ctx.store.transaction(() => {
        const { change, edits } = getPending(ctx, id);
        if (edit && 'draft' in change) saveEdits(ctx, id, [patched(edits?.[0] ?? change.draft, edit)]);
        return decide(ctx, id, { decision: 'approve', by: 'user' });
      }),
    'proposals.reject': (ctx, { id, reason }) => decide(ctx, id, { decision: 'reject', by: 'user', reason }),
    'proposals.undo': (ctx, { id }) => undo(ctx, id),

    'memory.remember': (ctx, fields) => changeAsUser(ctx, () => ({ kind: 'create', draft: draftOf(fields) })),
    'memory.edit': (ctx, { id, ...patch }) =>
      changeAsUser(ctx, () => ({
        kind: 'revise',
        targetId: id,
        supersedes: false,
        draft: patched(draftFrom(getBlock(ctx, id)), patch),
      })),
    'memory.promote': (ctx, { id }) => changeAsUser(ctx, () => promotion(ctx, id)),
    'memory.demote': (ctx, { id }) => changeAsUser(ctx, () => ({ kind: 'demote', targetId: id })),
    'memory.prune': (ctx, { id }) => changeAsUser(ctx, () => ({ kind: 'prune', targetId: id })),
    'memory.merge': (ctx, { ids, text }) =>
      changeAsUser(ctx, () => ({
        kind: 'merge',
        targetIds: ids,
        draft: draftOf({ ...ids.map((id) => draftFrom(getBlock(ctx, id)))[0], text }),
      })),
    'memory.link': (ctx, link) => changeAsUser(ctx, () => ({ kind: 'link', ...link })),
  },
};
