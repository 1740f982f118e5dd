import { ReverieError } from '#shared/errors.ts';
import { type Proposal, wordingOf } from '#shared/proposal.ts';
import {
  adviceOn,
  type Audience,
  BOOKKEEPING,
  findBlock,
  findLoop,
  findVerdict,
  mayReadComments,
  privacyOf,
  type ProposalRow,
  proposalRow,
  proposalSources,
  proposalTargets,
  type Target,
  versionsMadeBy,
} from '../data/index.ts';
import { type Context, preview } from '../kernel/index.ts';
import { digest } from '../text/index.ts';
import { digestOf, quoted } from './drafts.ts';
import { kindOf, retiresTargets, touchedBy } from './kinds.ts';
import { rivalsOf } from './succession.ts';
import { warningsOf } from './warnings.ts';

const VERSION_CHARS = 11;
const SHOWN_CHARS = 600;

function isStale(ctx: Context, row: ProposalRow, targets: readonly Target[]): boolean {
  return touchedBy(row).some((id) => {
    const block = findBlock(ctx, BOOKKEEPING, id);
    const seen = targets.find((target) => target.blockId === id)?.digest;
    if (!block || block.status === 'retracted') return true;
    // Replacing a memory twice would leave two in its place.
    if (block.status === 'superseded' && retiresTargets(row.change)) return true;
    return typeof seen === 'string' && seen !== digestOf(block);
  });
}

/** Of all the words that a verdict would be on, so that an edit which is taken back leaves the version as it was. */
function versionOf(ctx: Context, { id, change, edits, mergeIntoId }: ProposalRow, targets: readonly Target[]): string {
  const about = targets.map((target) => [
    target.blockId,
    target.digest ?? findBlock(ctx, BOOKKEEPING, target.blockId)?.text,
  ]);
  const rivals = rivalsOf(ctx, id).map(({ text, scope }) => [text, scope]);
  // The letter keeps one that starts with a dash from being read as a flag.
  return `v${digest(JSON.stringify([change, edits, mergeIntoId, about, rivals])).slice(0, VERSION_CHARS)}`;
}

function filledOut(ctx: Context, audience: Audience, row: ProposalRow): Proposal {
  const { id, change, state, verdictId } = row;
  const targets = proposalTargets(ctx, id);
  const advice = adviceOn(ctx, id) ?? null;
  const followed =
    state === 'approved' && advice?.edit && findVerdict(ctx, audience, verdictId)?.by === 'agent'
      ? [advice.edit]
      : null;
  const named = (blockId: string): string =>
    quoted(findBlock(ctx, audience, blockId) ?? findLoop(ctx, audience, blockId) ?? { text: 'something forgotten' });
  const withComments = mayReadComments(ctx, audience);
  return {
    ...row,
    version: versionOf(ctx, row, targets),
    warnings: state === 'pending' ? warningsOf(ctx, audience, row) : [],
    advice: withComments ? advice : null,
    reason: withComments || row.origin === 'mcp' ? row.reason : null,
    text: (followed ?? row.edits)?.map((draft) => draft.text).join('\n') ?? kindOf(change).describe(change, named, ctx),
    private: privacyOf(ctx, id) !== undefined,
    sources: proposalSources(ctx, id),
    displacedIds: targets.filter((target) => target.displaced).map((target) => target.blockId),
    blockIds: versionsMadeBy(ctx, audience, verdictId).map((version) => version.blockId),
    stale: state === 'pending' && isStale(ctx, row, targets),
  };
}

/** In the order asked for, leaving out any that are gone. */
export function findProposals(ctx: Context, audience: Audience, ids: readonly string[]): Proposal[] {
  return ids.flatMap((id) => proposalRow(ctx, audience, id) ?? []).map((row) => filledOut(ctx, audience, row));
}

export function getProposal(ctx: Context, audience: Audience, id: string): Proposal {
  const [proposal] = findProposals(ctx, audience, [id]);
  if (!proposal) throw new ReverieError('not-found', 'There is no proposal with that id. It may have been forgotten.');
  return proposal;
}

/** Both versions of what has changed under a caller, or the newer where the other is not kept. */
export function changedSince(what: string, now: string, before?: string): ReverieError {
  const was = before === undefined ? '' : `\nYou saw: ${preview(before, SHOWN_CHARS)}`;
  return new ReverieError(
    'conflict',
    `${what} has changed since you saw it, so it was left as it is.${was}\nIt is now: ${preview(now, SHOWN_CHARS)}`,
  );
}

/** For a change to it. With `seen`, it must still be the version that the caller showed. */
export function getPending(ctx: Context, audience: Audience, id: string, seen?: string): Proposal {
  const proposal = getProposal(ctx, audience, id);
  if (proposal.state !== 'pending')
    throw new ReverieError('conflict', `The proposal ${quoted(proposal)} has already been ${proposal.state}.`);
  if (seen === undefined || seen === proposal.version) return proposal;
  const proposed = { ...proposal, edits: null };
  const sawProposed = seen === versionOf(ctx, proposed, proposalTargets(ctx, id));
  const now = [wordingOf(proposal), ...proposal.warnings].join(' ');
  throw changedSince('This proposal', now, sawProposed ? wordingOf(proposed) : undefined);
}
