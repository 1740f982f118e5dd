import type { AgentReview } from '#shared/api/review.ts';
import { hasCode } from '#shared/errors.ts';
import { type Advice, Draft, type DraftPatch, patchDraft, type Proposal } from '#shared/proposal.ts';
import { DAY, type Instant } from '#shared/time.ts';
import {
  ANY_JOB,
  BOOKKEEPING,
  hasAdviceSeenOutside,
  hasUnseenAdvice,
  leaveToUser,
  markAllAdviceSeen,
  reviewedByAgent,
  setAdvice,
  THE_USER,
  unadvisedByModel,
  unseeAdviceOutside,
  withDueAdvice,
} from '../data/index.ts';
import { type Context, parseInput } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { safeDraft } from './drafts.ts';
import { decide } from './gate.ts';
import { ADVICE_WAITS_MS, adviceDueAt, reservedBecause } from './policy.ts';
import { findProposals, getPending, getProposal } from './proposals.ts';

export interface NewAdvice extends Pick<Advice, 'decision' | 'reason'> {
  edit?: DraftPatch;
  /** The version of the proposal that the agent was shown. */
  seen?: string;
}

/** `left`: it waits for the user, because the agent said so or because a limit did, which `because` then names. */
type Advised = { outcome: 'applied' | 'advised' } | { outcome: 'left'; because: string | null };

const PAGE = 100;
/** A running host follows advice within a minute of its time. So long after, the user was away, or the clock is wrong. */
const LAPSES_AFTER_MS = 7 * DAY;

function leave(ctx: Context, id: string, because: string): Advised {
  leaveToUser(ctx, because, id);
  return { outcome: 'left', because };
}

function follow(ctx: Context, { id, advice }: Proposal): Advised {
  if (!advice || advice.decision === 'leave') return { outcome: 'left', because: null };
  try {
    decide(ctx, id, { decision: advice.decision, by: 'agent', reason: advice.reason });
    return { outcome: 'applied' };
  } catch (error) {
    if (hasCode(error, 'forbidden', 'conflict')) return leave(ctx, id, error.message);
    throw error;
  }
}

/** Takes the agent's finding on a pending proposal. The policy says whether that is advice or a verdict. */
export function advise(ctx: Context, proposalId: string, { decision, reason, edit, seen }: NewAdvice): Advised {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, ANY_JOB, proposalId);
    // Nothing is kept, so it is reviewed again as it now is.
    if (seen !== undefined && seen !== proposal.version) return { outcome: 'left', because: 'It has changed since.' };
    const { change } = proposal;
    const edited =
      edit && decision === 'approve' && 'draft' in change
        ? safeDraft(parseInput(Draft, patchDraft(change.draft, edit)))
        : null;
    const because = reservedBecause(ctx, proposal, edited);
    if (ctx.settings.get().review === 'manual') return { outcome: 'left', because };
    setAdvice(ctx, { proposalId, decision, reason: safeToStore(reason), edit: edited, at: ctx.clock.now() });
    if (because !== null) return leave(ctx, proposalId, because);
    if (decision === 'leave') return { outcome: 'left', because: null };
    return ctx.settings.get().review === 'auto'
      ? follow(ctx, getProposal(ctx, BOOKKEEPING, proposalId))
      : { outcome: 'advised' };
  });
}

/** The oldest pending proposals that the agent may decide and has not yet looked at. */
export function reviewableByAgent(ctx: Context, limit: number): Proposal[] {
  const found: Proposal[] = [];
  if (ctx.settings.get().review === 'manual') return found;
  for (let offset = 0; found.length < limit; offset += PAGE) {
    // The query only spares the reading of whole imports: `reservedBecause` is the rule.
    const page = findProposals(ctx, ANY_JOB, unadvisedByModel(ctx, ANY_JOB, PAGE, offset));
    for (const proposal of page)
      if (found.length < limit && reservedBecause(ctx, proposal) === null) found.push(proposal);
    if (page.length < PAGE) break;
  }
  return found;
}

/** The user's day starts again for advice that has lapsed, or that was seen on a day which has not come. */
function restartLapsed(ctx: Context): void {
  const now = ctx.clock.now();
  const span = [now - LAPSES_AFTER_MS, now] as const;
  if (hasAdviceSeenOutside(ctx, BOOKKEEPING, ...span)) unseeAdviceOutside(ctx, BOOKKEEPING, ...span);
}

export function applyDueAdvice(ctx: Context): void {
  const { review } = ctx.settings.get();
  if (review === 'manual') return;
  restartLapsed(ctx);
  const read = (): string[] =>
    withDueAdvice(ctx, BOOKKEEPING, review === 'auto', ctx.clock.now() - ADVICE_WAITS_MS, PAGE);
  if (read().length === 0) return;
  ctx.store.transaction(() => {
    // Each is read again, since the verdict before it may have changed its target.
    for (const id of read()) follow(ctx, getProposal(ctx, BOOKKEEPING, id));
  });
}

/** The user is looking at the queue or the digest, so their day starts now. Time away from Reverie never counts. */
export function markAdviceSeen(ctx: Context): null {
  applyDueAdvice(ctx);
  if (hasUnseenAdvice(ctx)) markAllAdviceSeen(ctx, ctx.clock.now());
  return null;
}

/** When the agent's advice will apply by itself, if it will. */
export function appliesAt(ctx: Context, proposal: Proposal): Instant | null {
  const dueAt = proposal.state === 'pending' ? adviceDueAt(ctx, proposal) : null;
  return dueAt !== null && reservedBecause(ctx, proposal) === null ? dueAt : null;
}

/** The agent's verdicts that stand and its advice that waits, newest first. */
export function agentReviews(ctx: Context, since: Instant, limit: number): AgentReview[] {
  return reviewedByAgent(ctx, THE_USER, since, limit).flatMap(({ id, at }) => {
    const proposal = getProposal(ctx, BOOKKEEPING, id);
    if (!proposal.advice) return [];
    const applied = proposal.state !== 'pending';
    // The advice was on other words, and its wording must not be offered in place of the user's.
    const overtaken = { decision: 'leave', edit: null, reason: 'You have edited it since it was reviewed.' } as const;
    const advice = !applied && proposal.edits !== null ? { ...proposal.advice, ...overtaken } : proposal.advice;
    return [{ proposal, advice, applied, appliesAt: appliesAt(ctx, proposal), at }];
  });
}
