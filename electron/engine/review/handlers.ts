import type { reviewMethods } from '#shared/api/review.ts';
import { draftOf, patchDraft } from '#shared/proposal.ts';
import { MINUTE } from '#shared/time.ts';
import type { Feature } from '../kernel/index.ts';
import { getBlock } from '../memory/index.ts';
import { agentReviews, applyDueAdvice, markAdviceSeen } from './advice.ts';
import { decideMany, undoMany } from './bulk.ts';
import { draftFrom } from './change.ts';
import { proposalDetail, similarMemories } from './detail.ts';
import { approveAsUser, bringUpToDate, mergeInto, saveEdits } from './edits.ts';
import { decide, undo } from './gate.ts';
import { history } from './history.ts';
import { changeAsUser, linking, merging, promotion, remembering } from './own-changes.ts';
import { listQueue, putOff, queueCounts, queueIds } from './queue.ts';
import { rewrite } from './redraft.ts';

export const reviewFeature: Feature<typeof reviewMethods> = {
  chores: { applyAdvice: { everyMs: MINUTE, run: applyDueAdvice } },
  handlers: {
    'proposals.list': (ctx, { limit, ...filter }) => listQueue(ctx, filter, limit),
    'proposals.ids': queueIds,
    'proposals.count': (ctx) => ({
      pending: ctx.store.number(`SELECT count(*) FROM proposal WHERE state = 'pending'`),
    }),
    'proposals.counts': queueCounts,
    'proposals.show': (ctx, { id, around }) => proposalDetail(ctx, id, around),
    'proposals.similar': (ctx, { id }) => similarMemories(ctx, id),
    'proposals.history': history,
    'proposals.byAgent': (ctx, { since, limit }) => agentReviews(ctx, since, limit),
    'proposals.seen': markAdviceSeen,

    'proposals.edit': (ctx, { id, drafts }) => saveEdits(ctx, id, drafts),
    'proposals.mergeInto': (ctx, { id, targetId }) => mergeInto(ctx, id, targetId),
    'proposals.rewrite': (ctx, { id, instruction }, { signal }) => rewrite(ctx, id, instruction, signal),
    'proposals.update': (ctx, { id }) => bringUpToDate(ctx, id),
    'proposals.later': (ctx, { ids, later }) => putOff(ctx, ids, later),

    'proposals.approve': (ctx, { id, edit }) => approveAsUser(ctx, id, edit),
    'proposals.reject': (ctx, { id, reason }) => decide(ctx, id, { decision: 'reject', by: 'user', reason }),
    'proposals.undo': (ctx, { id }) => undo(ctx, id),
    'proposals.decideMany': (ctx, { ids, ...decision }) => decideMany(ctx, ids, { ...decision, by: 'user' }),
    'proposals.undoMany': (ctx, { ids }) => undoMany(ctx, ids),

    'memory.remember': (ctx, fields) => changeAsUser(ctx, () => remembering(ctx, draftOf(fields))),
    'memory.edit': (ctx, { id, ...patch }) =>
      changeAsUser(ctx, () => ({
        kind: 'revise',
        targetId: id,
        supersedes: false,
        draft: patchDraft(draftFrom(getBlock(ctx, id)), patch),
      })),
    'memory.promote': (ctx, { id }) => changeAsUser(ctx, () => promotion(ctx, id)),
    'memory.demote': (ctx, { id }) => changeAsUser(ctx, () => ({ kind: 'demote', targetId: id })),
    'memory.prune': (ctx, { id }) => changeAsUser(ctx, () => ({ kind: 'prune', targetId: id })),
    'memory.merge': (ctx, { ids, text }) => changeAsUser(ctx, () => merging(ctx, ids, text)),
    'memory.link': (ctx, link) => changeAsUser(ctx, () => linking(ctx, link)),
  },
};
