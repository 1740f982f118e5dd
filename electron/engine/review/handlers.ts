import type { QueueCounts, QueueFilter, reviewMethods } from '#shared/api/review.ts';
import { draftOf, patchDraft, type Proposal } from '#shared/proposal.ts';
import { MINUTE } from '#shared/time.ts';
import { type Audience, countPending, getBlock, pendingCounts, queueIds, setLater, THE_USER } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { agentReviews, applyDueAdvice, markAdviceSeen } from './advice.ts';
import { proposalDetail, similarMemories } from './detail.ts';
import { draftFrom } from './drafts.ts';
import { approveAsUser, bringUpToDate, mergeInto, saveEdits } from './edits.ts';
import { decide, decideMany, undo, UNDO_MANY, undoMany } from './gate.ts';
import { history } from './history.ts';
import { changeAsUser, linking, merging, promotion, remembering } from './own-changes.ts';
import { findProposals } from './proposals.ts';
import { rewrite } from './redraft.ts';

/** So many take less time than starting a thread for them would. */
const FEW_UNDOS = 20;

function listQueue(
  ctx: Context,
  audience: Audience,
  filter: QueueFilter,
  limit?: number,
): { proposals: Proposal[]; total: number } {
  const ids = queueIds(ctx, audience, filter);
  return { proposals: findProposals(ctx, audience, ids.slice(0, limit)), total: ids.length };
}

function queueCounts(ctx: Context): QueueCounts {
  const counts: QueueCounts = { kinds: {}, origins: {} };
  for (const { kind, origin, count } of pendingCounts(ctx, THE_USER)) {
    counts.kinds[kind] = (counts.kinds[kind] ?? 0) + count;
    counts.origins[origin] = (counts.origins[origin] ?? 0) + count;
  }
  return counts;
}

export const reviewFeature: Feature<typeof reviewMethods> = {
  tasks: [UNDO_MANY],
  chores: { applyAdvice: { everyMs: MINUTE, run: applyDueAdvice } },
  handlers: {
    'proposals.list': (ctx, { limit, ...filter }, { audience }) => listQueue(ctx, audience, filter, limit),
    'proposals.ids': (ctx, filter) => queueIds(ctx, THE_USER, filter),
    'proposals.count': (ctx, _, { audience }) => ({ pending: countPending(ctx, audience) }),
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
    'proposals.later'(ctx, { ids, later }) {
      setLater(ctx, later ? ctx.clock.now() : null, ids);
      return null;
    },

    'proposals.approve': (ctx, { id, edit }) => approveAsUser(ctx, id, edit),
    'proposals.reject': (ctx, { id, reason }) => decide(ctx, id, { decision: 'reject', by: 'user', reason }),
    'proposals.undo': (ctx, { id }) => undo(ctx, id),
    'proposals.decideMany': (ctx, { ids, ...decision }) => decideMany(ctx, ids, { ...decision, by: 'user' }),
    'proposals.undoMany': (ctx, { ids }, { signal }) =>
      ids.length > FEW_UNDOS ? ctx.maintain(UNDO_MANY, ids, signal) : undoMany(ctx, ids),

    'memory.remember': (ctx, fields) => changeAsUser(ctx, () => remembering(ctx, draftOf(fields))),
    'memory.edit': (ctx, { id, ...patch }) =>
      changeAsUser(ctx, () => ({
        kind: 'revise',
        targetId: id,
        supersedes: false,
        draft: patchDraft(draftFrom(getBlock(ctx, THE_USER, id)), patch),
      })),
    'memory.promote': (ctx, { id }) => changeAsUser(ctx, () => promotion(ctx, id)),
    'memory.demote': (ctx, { id }) => changeAsUser(ctx, () => ({ kind: 'demote', targetId: id })),
    'memory.prune': (ctx, { id }) => changeAsUser(ctx, () => ({ kind: 'prune', targetId: id })),
    'memory.merge': (ctx, { ids, text }) => changeAsUser(ctx, () => merging(ctx, ids, text)),
    'memory.link': (ctx, link) => changeAsUser(ctx, () => linking(ctx, link)),
  },
};
