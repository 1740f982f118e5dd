import { ReverieError } from '#shared/errors.ts';
import { type Block, MADE_BY_USER, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { type Draft, draftsOf, type Proposal } from '#shared/proposal.ts';
import { DAY, type Instant } from '#shared/time.ts';
import {
  anyApprovedByUser,
  BOOKKEEPING,
  findBlocks,
  findVerdict,
  proposalLinks,
  textsApprovedByUser,
  verdictsOnProposal,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { claimOf, mayContradict } from '../text/index.ts';
import { kindOf, targetsOf } from './kinds.ts';
import { findProposals } from './proposals.ts';
import { statements } from './repeats/screen.ts';
import { rivalsOf } from './succession.ts';

/** How long the user has to decide first under `assisted`. */
export const ADVICE_WAITS_MS = DAY;

function contradictsUser(ctx: Context, { id, change }: Proposal, drafts: readonly Draft[]): boolean {
  const targetIds = targetsOf(change);
  if (
    anyApprovedByUser(ctx, BOOKKEEPING, targetIds) &&
    kindOf(change).overrides(change, drafts, findBlocks(ctx, BOOKKEEPING, targetIds))
  )
    return true;
  const opposed = proposalLinks(ctx, { id }).flatMap(({ fromId, toId, type }) =>
    type === 'contradicts' || type === 'supersedes' ? [fromId, toId] : [],
  );
  const verdicts = findProposals(ctx, BOOKKEEPING, opposed).map(({ verdictId }) =>
    findVerdict(ctx, BOOKKEEPING, verdictId),
  );
  if (verdicts.some((verdict) => verdict?.decision === 'approve' && verdict.by === 'user')) return true;
  if (drafts.length === 0) return false;
  const approved = statements(ctx, 'known', textsApprovedByUser(ctx, BOOKKEEPING));
  return drafts
    .map((draft) => claimOf(draft.text))
    .some((claim) => approved.some((memory) => mayContradict(claim, memory.claim)));
}

/** The user is told of that first, and a verdict of the agent's would not tell them. */
function movesScope(ctx: Context, { change }: Proposal, drafts: readonly Draft[], rivals: readonly Block[]): boolean {
  const replaced = [...findBlocks(ctx, BOOKKEEPING, targetsOf(change)), ...rivals];
  return drafts.some((draft) => replaced.some(({ scope }) => scope !== draft.scope));
}

/** Why a proposal is the user's alone to decide, or null if the agent may. `edit` is the wording that the agent would give it. */
export function reservedBecause(ctx: Context, proposal: Proposal, edit = proposal.advice?.edit): string | null {
  const { review } = ctx.settings.get();
  const { id, origin, madeBy, change } = proposal;
  const drafts = [...draftsOf(proposal), ...(edit ? [edit] : [])];
  if (review === 'manual') return 'The review policy is manual.';
  if (origin === 'asked' || origin === 'user' || madeBy === MADE_BY_USER) return 'You asked for it.';
  if (madeBy === MADE_WITHOUT_MODEL) return 'It was made without a model.';
  if (kindOf(change).effect === 'removes' || proposal.displacedIds.length > 0) return 'It removes a memory.';
  const rivals = rivalsOf(ctx, id).flatMap(({ age, memory }) => (age === 'older' && memory ? [memory] : []));
  if (movesScope(ctx, proposal, drafts, rivals)) return 'It changes where a memory holds.';
  if (proposal.stale) return 'What it would change has changed.';
  if (proposal.edits !== null || proposal.laterAt !== null) return 'You have taken it in hand.';
  if (verdictsOnProposal(ctx, BOOKKEEPING, id).some(({ undoneBy }) => undoneBy !== null))
    return 'You undid a verdict on it.';
  const changedIds = change.kind !== 'link' ? targetsOf(change) : change.type === 'supersedes' ? [change.toId] : [];
  const changed = [...drafts, ...rivals, ...findBlocks(ctx, BOOKKEEPING, changedIds)];
  if (review !== 'auto' && changed.some(({ level }) => level === 'core')) return 'It changes core memory.';
  const replacesUsers = anyApprovedByUser(
    ctx,
    BOOKKEEPING,
    rivals.map((rival) => rival.id),
  );
  return replacesUsers || contradictsUser(ctx, proposal, drafts)
    ? 'It may contradict something that you approved.'
    : null;
}

/** When its advice becomes a verdict, limits aside; null while the user has not had the chance to see it. */
export function adviceDueAt(ctx: Context, { advice }: Proposal): Instant | null {
  if (!advice || advice.decision === 'leave') return null;
  if (ctx.settings.get().review === 'auto') return advice.at;
  return advice.seenAt === null ? null : advice.seenAt + ADVICE_WAITS_MS;
}

export function requireAgentMayDecide(ctx: Context, proposal: Proposal): void {
  const reason = reservedBecause(ctx, proposal);
  if (reason !== null) throw new ReverieError('forbidden', `Only the user can decide this. ${reason}`);
  if (ctx.settings.get().review !== 'auto' && (adviceDueAt(ctx, proposal) ?? Infinity) > ctx.clock.now())
    throw new ReverieError('forbidden', 'The user has a day to decide this first. Give advice instead.');
}
