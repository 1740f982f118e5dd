import { ReverieError } from '#shared/errors.ts';
import { type Block, MADE_BY_USER, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { type Draft, draftsOf, type Proposal } from '#shared/proposal.ts';
import { DAY, type Instant } from '#shared/time.ts';
import {
  anyApprovedByUser,
  approvedByUserAfter,
  BOOKKEEPING,
  findBlocks,
  findingOn,
  findVerdict,
  proposalLinks,
  verdictsOnProposal,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { keywordsOf } from '../text/index.ts';
import { kindOf, targetsOf } from './kinds.ts';
import { findProposals } from './proposals.ts';
import { rivalsOf } from './succession.ts';

/** How long the user has to decide first under `assisted`. */
export const ADVICE_WAITS_MS = DAY;
/** Past this many approvals, memory is no longer what the agent looked at. */
const MOST_UNSEEN = 200;
const UNCOMPARED = 'It has not been compared with what you approved on its subject.';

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
  return verdicts.some((verdict) => verdict?.decision === 'approve' && verdict.by === 'user');
}

/** No model has seen it beside what the user approved since the last one looked. A word in common is then doubt enough. */
function isUncompared(ctx: Context, id: string, drafts: readonly Draft[]): boolean {
  const words = new Set(drafts.flatMap(({ text }) => [...keywordsOf(text).keys()]));
  if (words.size === 0) return false;
  const unseen = approvedByUserAfter(ctx, BOOKKEEPING, findingOn(ctx, id)?.afterVerdict ?? 0, MOST_UNSEEN + 1);
  return unseen.length > MOST_UNSEEN || unseen.some((text) => !words.isDisjointFrom(keywordsOf(text)));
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
  if (change.kind === 'page') return 'Only you can tell whether two pages are one.';
  if (madeBy === MADE_WITHOUT_MODEL) return 'It was made without a model.';
  if (kindOf(change).effect === 'tracks') return 'Only you can say what you have taken on.';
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
  if (findingOn(ctx, id)?.mayConflict) return 'It may conflict with something that is known.';
  // Until it has advice, the wake review has yet to compare it.
  if (proposal.advice && isUncompared(ctx, id, drafts)) return UNCOMPARED;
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
  const reason =
    reservedBecause(ctx, proposal) ?? (isUncompared(ctx, proposal.id, draftsOf(proposal)) ? UNCOMPARED : null);
  if (reason !== null) throw new ReverieError('forbidden', `Only the user can decide this. ${reason}`);
  if (ctx.settings.get().review !== 'auto' && (adviceDueAt(ctx, proposal) ?? Infinity) > ctx.clock.now())
    throw new ReverieError('forbidden', 'The user has a day to decide this first. Give advice instead.');
}
