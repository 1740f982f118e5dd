import { ReverieError } from '#shared/errors.ts';
import { MADE_BY_USER, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { type Draft, draftsOf, type Proposal } from '#shared/proposal.ts';
import { DAY, type Instant } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import { findBlocks } from '../memory/index.ts';
import { targetsOf } from './change.ts';
import { claimOf, mayContradict } from './repeats/claim.ts';
import { statements } from './repeats/statements.ts';

/** How long the user has to decide first under `assisted`. */
export const ADVICE_WAITS_MS = DAY;

/** A memory stays the user's own even after the agent has changed it. */
const APPROVED_BY_USER = `EXISTS (SELECT 1 FROM block_version JOIN verdict ON verdict.id = block_version.verdictId
  WHERE blockId = memory_block.id AND verdict."by" = 'user' AND decision = 'approve' AND undoneBy IS NULL)`;
const USERS_MEMORIES = `SELECT id, text FROM memory_block
  WHERE level IN ('knowledge', 'core') AND tier = 'ltm' AND status = 'active' AND ${APPROVED_BY_USER}`;

function overridesTargets({ change }: Proposal, drafts: readonly Draft[], targetTexts: readonly string[]): boolean {
  if (change.kind === 'link') return change.type === 'contradicts' || change.type === 'supersedes';
  return change.kind !== 'promote' || drafts.some((draft) => !targetTexts.includes(draft.text));
}

function contradictsUser(ctx: Context, proposal: Proposal, drafts: readonly Draft[]): boolean {
  const targets = findBlocks(ctx, targetsOf(proposal.change));
  const usersTarget = targets.some(({ id }) =>
    ctx.store.number(`SELECT ${APPROVED_BY_USER} FROM memory_block WHERE id = ?`, id),
  );
  if (
    usersTarget &&
    overridesTargets(
      proposal,
      drafts,
      targets.map((target) => target.text),
    )
  )
    return true;
  const opposed = ctx.store.number(
    `SELECT count(*) FROM proposal_link JOIN proposal other ON other.id IN (fromId, toId) JOIN verdict ON verdict.id = other.verdictId
     WHERE (fromId = @id OR toId = @id) AND type IN ('contradicts', 'supersedes') AND other.state = 'approved' AND verdict."by" = 'user'`,
    { id: proposal.id },
  );
  if (opposed > 0) return true;
  if (drafts.length === 0) return false;
  const approved = statements(ctx, 'known', USERS_MEMORIES);
  return drafts
    .map((draft) => claimOf(draft.text))
    .some((claim) => approved.some((memory) => mayContradict(claim, memory.claim)));
}

/** Why a proposal is the user's alone to decide, or null if the agent may. `edit` is the wording that the agent would give it. */
export function reservedBecause(ctx: Context, proposal: Proposal, edit = proposal.advice?.edit): string | null {
  const { review } = ctx.settings.get();
  const { id, kind, origin, madeBy, change } = proposal;
  const drafts = [...draftsOf(proposal), ...(edit ? [edit] : [])];
  if (review === 'manual') return 'The review policy is manual.';
  if (origin === 'asked' || origin === 'user' || madeBy === MADE_BY_USER) return 'You asked for it.';
  if (madeBy === MADE_WITHOUT_MODEL) return 'It was made without a model.';
  if (kind === 'prune' || kind === 'demote' || proposal.displacedIds.length > 0) return 'It removes a memory.';
  if (proposal.stale) return 'What it would change has changed.';
  if (proposal.edits !== null || proposal.laterAt !== null) return 'You have taken it in hand.';
  if (ctx.store.number(`SELECT count(*) FROM verdict WHERE proposalId = ? AND decision = 'undo'`, id) > 0)
    return 'You undid a verdict on it.';
  const changed = [...drafts, ...(kind === 'link' ? [] : findBlocks(ctx, targetsOf(change)))];
  if (review !== 'auto' && changed.some(({ level }) => level === 'core')) return 'It changes core memory.';
  return contradictsUser(ctx, proposal, drafts) ? 'It may contradict something that you approved.' : null;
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
