import type { QueueCounts, QueueFilter, reviewMethods } from '#shared/api/review.ts';
import { draftOf, patchDraft, type Proposal } from '#shared/proposal.ts';
import { MINUTE } from '#shared/time.ts';
import { type Audience, countPending, countsInQueue, queueIds, setLater, THE_USER } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { markedIf } from '../privacy/index.ts';
import { agentReviews, applyDueAdvice, markAdviceSeen } from './advice.ts';
import { proposalDetail, similarMemories } from './detail.ts';
import { draftFrom } from './drafts.ts';
import { approveAsUser, bringUpToDate, mergeInto, saveEdits } from './edits.ts';
import { decide, decideMany, undo, UNDO_MANY, undoMany } from './gate.ts';
import { history } from './history.ts';
import { changeAsUser, linking, memoryAsSeen, merging, promotion, remembering } from './own-changes.ts';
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

function queueCounts(ctx: Context, { kind: onlyKind, origin: onlyOrigin, ...filter }: QueueFilter): QueueCounts {
  const counts: QueueCounts = { kinds: {}, origins: {} };
  for (const { kind, origin, count } of countsInQueue(ctx, THE_USER, filter)) {
    if (origin === (onlyOrigin ?? origin)) counts.kinds[kind] = (counts.kinds[kind] ?? 0) + count;
    if (kind === (onlyKind ?? kind)) counts.origins[origin] = (counts.origins[origin] ?? 0) + count;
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
    'proposals.show': (ctx, { id, around, edit }) => proposalDetail(ctx, id, around, edit),
    'proposals.similar': (ctx, { id }) => similarMemories(ctx, id),
    'proposals.history': history,
    'proposals.byAgent': (ctx, { since, limit }) => agentReviews(ctx, since, limit),
    'proposals.seen': markAdviceSeen,

    'proposals.edit': (ctx, { id, drafts, seen }) => saveEdits(ctx, id, drafts, seen),
    'proposals.mergeInto': (ctx, { id, targetId, seen }) => mergeInto(ctx, id, targetId, seen),
    'proposals.rewrite': (ctx, input, { signal }) => rewrite(ctx, input, signal),
    'proposals.update': (ctx, { id }) => bringUpToDate(ctx, id),
    'proposals.later'(ctx, { ids, later }) {
      setLater(ctx, later ? ctx.clock.now() : null, ids);
      return null;
    },

    'proposals.approve': (ctx, { id, edit, seen }) => approveAsUser(ctx, id, edit, seen),
    'proposals.reject': (ctx, { id, reason, seen }) =>
      decide(ctx, id, { decision: 'reject', by: 'user', reason, seen }),
    'proposals.undo': (ctx, { id }) => undo(ctx, id),
    'proposals.decideMany': (ctx, { ids, seen, ...decision }) =>
      decideMany(ctx, ids, { ...decision, by: 'user' }, seen),
    'proposals.undoMany': (ctx, { ids }, { signal }) =>
      ids.length > FEW_UNDOS ? ctx.maintain(UNDO_MANY, ids, signal) : undoMany(ctx, ids),

    'memory.remember': (ctx, { private: wanted, ...fields }) =>
      markedIf(ctx, wanted, () => changeAsUser(ctx, () => remembering(ctx, draftOf(fields)))),
    'memory.edit': (ctx, { id, seen, ...patch }) =>
      changeAsUser(ctx, () => ({
        kind: 'revise',
        targetId: id,
        supersedes: false,
        draft: patchDraft(draftFrom(memoryAsSeen(ctx, id, seen)), patch),
      })),
    'memory.promote': (ctx, { id, seen }) => changeAsUser(ctx, () => promotion(ctx, memoryAsSeen(ctx, id, seen))),
    'memory.demote': (ctx, { id, seen }) =>
      changeAsUser(ctx, () => ({ kind: 'demote', targetId: memoryAsSeen(ctx, id, seen).id })),
    'memory.prune': (ctx, { id, seen }) =>
      changeAsUser(ctx, () => ({ kind: 'prune', targetId: memoryAsSeen(ctx, id, seen).id })),
    'memory.merge': (ctx, { ids, text, seen }) =>
      changeAsUser(ctx, () =>
        merging(
          [...new Set(ids)].map((id) => memoryAsSeen(ctx, id, seen?.[id])),
          text,
        ),
      ),
    'memory.link': (ctx, link) => changeAsUser(ctx, () => linking(ctx, link)),
  },
};
