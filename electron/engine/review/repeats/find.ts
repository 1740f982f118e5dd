import { createHash } from 'node:crypto';
import type { Block } from '#shared/memory.ts';
import type { Change, Draft, Proposal } from '#shared/proposal.ts';
import type { Context } from '../../kernel/index.ts';
import { findBlocks, selectBlocks } from '../../memory/index.ts';
import { targetsOf } from '../change.ts';
import { selectProposals } from '../proposals.ts';
import { claimOf, spelling } from './claim.ts';

/** `known` names a memory, and the others a proposal. The first two have gained the repeat's sources. */
export interface Repeat {
  outcome: 'known' | 'pending' | 'rejected-before';
  id: string;
}

type Candidate = Pick<Proposal, 'change' | 'origin' | 'sources'> & { resembles?: string[] };
type Stated = Pick<Block, 'scope' | 'level' | 'validUntil'>;

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}

function keyOfText(text: string): string {
  return digest(spelling(claimOf(text)));
}

/** The draft of a change that states a fact. The other kinds are told apart by their targets. */
export function statementOf(change: Change): Draft | null {
  return change.kind === 'create' || change.kind === 'revise' ? change.draft : null;
}

export function claimKeyOf(change: Change): string {
  const statement = statementOf(change);
  if (statement) return keyOfText(statement.text);
  const directed = change.kind === 'link' && change.type !== 'related' && change.type !== 'contradicts';
  const targets = directed ? targetsOf(change) : targetsOf(change).toSorted();
  const detail = change.kind === 'link' ? change.type : change.kind === 'promote' ? change.draft.level : '';
  return digest(JSON.stringify([change.kind, detail, targets]));
}

/** Keeps the blocks that a verdict changed findable by what they now say. */
export function indexClaims(ctx: Context, verdictId: string): void {
  const versions = ctx.store.all<{ blockId: string; text: string }>(
    'SELECT blockId, text FROM block_version WHERE verdictId = ? ORDER BY rowid',
    verdictId,
  );
  for (const { blockId, text } of versions)
    ctx.store.run('INSERT OR REPLACE INTO block_claim VALUES (?, ?)', blockId, keyOfText(text));
}

/** The memories that are believed now and say the same as a text. */
export function memoriesSaying(ctx: Context, text: string, resembles: readonly string[] = []): Block[] {
  const same = selectBlocks(ctx, 'id IN (SELECT blockId FROM block_claim WHERE claim = ?)', keyOfText(text));
  return [...same, ...findBlocks(ctx, resembles)].filter((block) => block.tier === 'ltm' && block.status === 'active');
}

/** The same words are a new fact in another project, at a higher level, or for another stretch of time. */
function covers(earlier: Stated, draft: Draft): boolean {
  return (
    (earlier.scope === null || earlier.scope === draft.scope) &&
    (earlier.level === 'core' || draft.level !== 'core') &&
    earlier.validUntil === draft.validUntil
  );
}

function knownAs(ctx: Context, { change, resembles }: Candidate): string | undefined {
  if (change.kind === 'link') {
    const edges = ctx.store.number(
      `SELECT count(*) FROM edge WHERE fromId = ? AND toId = ? AND type = ? AND state = 'approved'`,
      change.fromId,
      change.toId,
      change.type,
    );
    return edges > 0 ? change.fromId : undefined;
  }
  if (change.kind === 'create')
    return memoriesSaying(ctx, change.draft.text, resembles).find((block) => covers(block, change.draft))?.id;
  if (change.kind !== 'revise' || !change.supersedes) return undefined;
  // A fact cannot replace itself.
  return memoriesSaying(ctx, change.draft.text).find(
    (block) => block.id === change.targetId && covers(block, change.draft),
  )?.id;
}

function saidAnew(ctx: Context, { origin, sources }: Candidate, decided: Proposal): boolean {
  if (origin === 'asked') return true;
  const decidedAt = ctx.store.number('SELECT at FROM verdict WHERE id = ?', decided.verdictId);
  const fresh = sources.filter(({ blockId }) => decided.sources.every((source) => source.blockId !== blockId));
  return findBlocks(
    ctx,
    fresh.map((source) => source.blockId),
  ).some((block) => block.role === 'user' && block.createdAt >= decidedAt);
}

function proposalsLike(ctx: Context, { change, resembles = [] }: Candidate): Proposal[] {
  const statement = statementOf(change);
  return [
    ...selectProposals(ctx, 'claim = ? ORDER BY seq DESC', claimKeyOf(change)),
    ...resembles.flatMap((id) => selectProposals(ctx, 'id = ?', id)),
  ].filter((earlier) => !statement || ('draft' in earlier.change && covers(earlier.change.draft, statement)));
}

/** Whether approving the earlier proposal would do all that the candidate would. */
function standsFor(ctx: Context, earlier: Proposal, { change }: Candidate): boolean {
  // One that a later proposal supersedes would be history, and a fact can come back.
  const outdated = ctx.store.number(
    `SELECT count(*) FROM proposal_link JOIN proposal ON id = fromId
     WHERE toId = ? AND type = 'supersedes' AND state IN ('pending', 'approved')`,
    earlier.id,
  );
  return !earlier.stale && outdated === 0 && targetsOf(change).every((id) => targetsOf(earlier.change).includes(id));
}

/** The memory that came of an approval in other words. The user has already said what this should be. */
function approvedAs(ctx: Context, earlier: Proposal, candidate: Candidate): string | undefined {
  const settled = candidate.change.kind === 'link' || (candidate.change.kind === 'create' && earlier.edits !== null);
  if (earlier.state !== 'approved' || !settled) return undefined;
  if (candidate.change.kind === 'link') return candidate.change.fromId;
  if (saidAnew(ctx, candidate, earlier)) return undefined;
  return findBlocks(ctx, earlier.blockIds).find((block) => block.status === 'active')?.id;
}

export function findRepeat(ctx: Context, candidate: Candidate): Repeat | null {
  const known = knownAs(ctx, candidate);
  if (known !== undefined) return { outcome: 'known', id: known };
  const earlier = proposalsLike(ctx, candidate);
  const pending = earlier.find((proposal) => proposal.state === 'pending' && standsFor(ctx, proposal, candidate));
  if (pending) return { outcome: 'pending', id: pending.id };
  const rejected = earlier.find((proposal) => proposal.state === 'rejected' && !saidAnew(ctx, candidate, proposal));
  if (rejected) return { outcome: 'rejected-before', id: rejected.id };
  const [approved] = earlier.flatMap((proposal) => approvedAs(ctx, proposal, candidate) ?? []);
  return approved === undefined ? null : { outcome: 'known', id: approved };
}
