import type { Block } from '#shared/memory.ts';
import type { Change, Draft, Proposal } from '#shared/proposal.ts';
import {
  blocksClaiming,
  BOOKKEEPING,
  claimedChanges,
  claimedTexts,
  findBlocks,
  findVerdict,
  isSupersededProposal,
  privacyOf,
  proposalsClaiming,
  readMark,
  setBlockClaim,
  setProposalClaim,
  versionsMadeBy,
  writeMark,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { claimDigest, DIGEST_VERSION } from '../../text/index.ts';
import { isLink, kindOf, statementOf, targetsOf } from '../kinds.ts';
import { findProposals } from '../proposals.ts';

/** `known` names a memory, and the others a proposal. The first two have gained the repeat's sources. */
export interface Repeat {
  outcome: 'known' | 'pending' | 'rejected-before';
  id: string;
}

/** A proposal that has been checked, and is not yet stored. */
export interface Candidate extends Pick<Proposal, 'change' | 'origin' | 'sources'> {
  claim: string;
  resembles?: string[];
}

const DIGESTS_MARK = 'text:digests';

/** Digests from another version of the text rules are made again from their texts, so that they go on matching. */
function renewDigests(ctx: Context): void {
  if (readMark(ctx, DIGESTS_MARK) === DIGEST_VERSION) return;
  for (const { id, change } of claimedChanges(ctx, BOOKKEEPING))
    setProposalClaim(ctx, kindOf(change).claim(change), id);
  for (const { id, text } of claimedTexts(ctx, BOOKKEEPING)) setBlockClaim(ctx, id, claimDigest(text));
  writeMark(ctx, DIGESTS_MARK, DIGEST_VERSION);
}

/** It needs a transaction, since it brings the stored digests up to date first. */
export function claimOfChange(ctx: Context, change: Change): string {
  renewDigests(ctx);
  return kindOf(change).claim(change);
}

/** Keeps the blocks that a verdict changed findable by what they now say. */
export function indexClaims(ctx: Context, verdictId: string): void {
  renewDigests(ctx);
  for (const { blockId, text } of versionsMadeBy(ctx, BOOKKEEPING, verdictId))
    setBlockClaim(ctx, blockId, claimDigest(text));
}

/** The memories that are believed now and make a claim. */
export function memoriesClaiming(ctx: Context, claim: string, resembles: readonly string[] = []): Block[] {
  const found = [...blocksClaiming(ctx, BOOKKEEPING, claim), ...findBlocks(ctx, BOOKKEEPING, resembles)];
  return found.filter((block) => block.tier === 'ltm' && block.status === 'active');
}

/** The same words are a new fact in another project, at a higher level, or for another stretch of time. */
export function covers(earlier: Pick<Block, 'scope' | 'level' | 'validUntil'>, draft: Draft | null): boolean {
  return (
    draft === null ||
    ((earlier.scope === null || earlier.scope === draft.scope) &&
      (earlier.level === 'core' || draft.level !== 'core') &&
      earlier.validUntil === draft.validUntil)
  );
}

function saidAnew(ctx: Context, { origin, sources }: Candidate, decided: Proposal): boolean {
  if (origin === 'asked') return true;
  const at = findVerdict(ctx, BOOKKEEPING, decided.verdictId)?.at ?? 0;
  // A verdict that a fast clock dated must not outrank all that the user says until that day.
  const decidedAt = at > ctx.clock.now() ? 0 : at;
  const fresh = sources
    .map(({ blockId }) => blockId)
    .filter((id) => decided.sources.every(({ blockId }) => blockId !== id));
  return findBlocks(ctx, BOOKKEEPING, fresh).some((block) => block.role === 'user' && block.createdAt >= decidedAt);
}

/** Whether approving the earlier proposal would do all that the candidate would. */
function standsFor(ctx: Context, earlier: Proposal, { change }: Candidate): boolean {
  // One that a later proposal supersedes would be history, and a fact can come back.
  if (earlier.stale || isSupersededProposal(ctx, BOOKKEEPING, earlier.id)) return false;
  return targetsOf(change).every((id) => targetsOf(earlier.change).includes(id));
}

/** The memory that came of an approval in other words. The user has already said what this should be. */
function approvedAs(ctx: Context, earlier: Proposal, candidate: Candidate): string | undefined {
  const { change } = candidate;
  if (earlier.state !== 'approved') return undefined;
  if (isLink(change)) return targetsOf(change)[0];
  if (kindOf(change).effect !== 'adds' || earlier.edits === null || saidAnew(ctx, candidate, earlier)) return undefined;
  return findBlocks(ctx, BOOKKEEPING, earlier.blockIds).find((block) => block.status === 'active')?.id;
}

export function findRepeat(ctx: Context, candidate: Candidate): Repeat | null {
  const { change, claim, resembles = [] } = candidate;
  const statement = statementOf(change);
  // Or a client could test a guess at something private, by whether the queue grows.
  const counts = ({ id }: { id: string }): boolean => candidate.origin !== 'mcp' || !privacyOf(ctx, id);
  const saying = (alsoByMeaning: boolean): Block[] =>
    memoriesClaiming(ctx, claim, alsoByMeaning ? resembles : []).filter(
      (block) => counts(block) && covers(block, statement),
    );
  const known = kindOf(change).knownAs(ctx, change, saying);
  if (known !== undefined) return { outcome: 'known', id: known };

  const earlier = findProposals(ctx, BOOKKEEPING, [...proposalsClaiming(ctx, BOOKKEEPING, claim), ...resembles]).filter(
    (proposal) =>
      counts(proposal) && (!statement || ('draft' in proposal.change && covers(proposal.change.draft, statement))),
  );
  const pending = earlier.find((proposal) => proposal.state === 'pending' && standsFor(ctx, proposal, candidate));
  if (pending) return { outcome: 'pending', id: pending.id };
  const rejected = earlier.find((proposal) => proposal.state === 'rejected' && !saidAnew(ctx, candidate, proposal));
  if (rejected) return { outcome: 'rejected-before', id: rejected.id };
  const [approved] = earlier.flatMap((proposal) => approvedAs(ctx, proposal, candidate) ?? []);
  return approved === undefined ? null : { outcome: 'known', id: approved };
}
