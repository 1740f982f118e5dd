import { ReverieError } from '#shared/errors.ts';
import type { Block, EdgeType } from '#shared/memory.ts';
import { type Draft, draftsOf, type Proposal } from '#shared/proposal.ts';
import type { Instant } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import {
  addSources,
  changeByVerdict,
  coreMemory,
  createByVerdict,
  findBlocks,
  getBlock,
  insertEdge,
} from '../memory/index.ts';
import { getProposal } from './proposals.ts';

interface Applying {
  ctx: Context;
  proposal: Proposal;
  verdictId: string;
}

function create({ ctx, proposal, verdictId }: Applying, draft: Draft, status: Block['status'] = 'active'): Block {
  const saidAt = findBlocks(
    ctx,
    proposal.sources.map((source) => source.blockId),
  ).map((source) => source.createdAt);
  const block = createByVerdict(ctx, verdictId, {
    ...draft,
    status,
    madeBy: proposal.madeBy,
    createdAt: saidAt.length > 0 ? Math.min(...saidAt) : undefined,
  });
  addSources(ctx, block.id, proposal.sources, verdictId);
  return block;
}

/** An older fact that is approved after the one that replaces it is history from the start. */
function createInOrder(applying: Applying, draft: Draft): void {
  const { ctx, proposal } = applying;
  const newerIds = ctx.store.column<string>(
    `SELECT fromId FROM proposal_link WHERE toId = ? AND type = 'supersedes' ORDER BY rowid`,
    proposal.id,
  );
  const [newer] = findBlocks(ctx, newerIds.flatMap((id) => getProposal(ctx, id).blockIds).slice(0, 1));
  if (!newer) return void create(applying, draft);
  const { id } = create(applying, { ...draft, validUntil: endBy(newer, draft) }, 'superseded');
  ctx.store.run('UPDATE memory_block SET believedUntil = believedFrom WHERE id = ?', id);
}

function rewrite({ ctx, proposal, verdictId }: Applying, id: string, draft: Draft, tier: Block['tier']): void {
  // Correcting the wording of a fact that no longer holds must not make it current again.
  const status = getBlock(ctx, id).status === 'superseded' ? 'superseded' : 'active';
  // A note stays a note, of the type that it was, until it is promoted.
  changeByVerdict(
    ctx,
    verdictId,
    id,
    tier === 'ltm' ? { ...draft, tier, status } : { text: draft.text, scope: draft.scope },
  );
  addSources(ctx, id, proposal.sources, verdictId);
}

/** When a fact stopped holding, given the one that replaces it: not before it began, nor after an end that it had. */
function endBy(newer: Block, { validFrom, validUntil }: Pick<Draft, 'validFrom' | 'validUntil'>): Instant {
  return Math.max(validFrom ?? -Infinity, Math.min(validUntil ?? Infinity, newer.validFrom ?? newer.createdAt));
}

function retire({ ctx, verdictId }: Applying, id: string, successor: Block, validUntil: Block['validUntil']): void {
  changeByVerdict(ctx, verdictId, id, { status: 'superseded', validUntil });
  insertEdge(ctx, { fromId: successor.id, toId: id, type: 'supersedes', state: 'approved', reason: null, verdictId });
}

function demote({ ctx, verdictId }: Applying, id: string): void {
  const { level, tier } = getBlock(ctx, id);
  if (tier === 'stm') throw new ReverieError('invalid-input', `${id} is already short-term.`);
  changeByVerdict(ctx, verdictId, id, level === 'core' ? { level: 'knowledge' } : { tier: 'stm', type: 'observation' });
}

function applyChange(applying: Applying): void {
  const { ctx, proposal, verdictId } = applying;
  const { change, edits } = proposal;
  if (change.kind === 'demote') {
    demote(applying, change.targetId);
    return;
  }
  if (change.kind === 'prune') return void changeByVerdict(ctx, verdictId, change.targetId, { status: 'pruned' });
  if (change.kind === 'link')
    return void ctx.store.run(
      `UPDATE edge SET state = 'approved', verdictId = ? WHERE proposalId = ?`,
      verdictId,
      proposal.id,
    );

  const [draft = change.draft, ...splitOff] = edits ?? [];
  if (change.kind === 'create') {
    if (proposal.mergeIntoId === null) createInOrder(applying, draft);
    else rewrite(applying, proposal.mergeIntoId, draft, 'ltm');
  } else if (change.kind === 'merge') {
    const merged = create(applying, draft);
    addSources(
      ctx,
      merged.id,
      change.targetIds.map((blockId) => ({ blockId, quote: null })),
      verdictId,
    );
    for (const id of change.targetIds) retire(applying, id, merged, getBlock(ctx, id).validUntil);
  } else if (change.kind === 'revise' && change.supersedes) {
    const newer = create(applying, draft);
    retire(applying, change.targetId, newer, endBy(newer, getBlock(ctx, change.targetId)));
  } else {
    rewrite(applying, change.targetId, draft, change.kind === 'promote' ? 'ltm' : getBlock(ctx, change.targetId).tier);
  }
  for (const other of splitOff) create(applying, other);
}

/** A verdict changes a block once at most. */
function canChange({ verdictId }: Applying, block: Block): boolean {
  return block.status === 'active' && block.verdictId !== verdictId;
}

function joinLinkedProposals(applying: Applying): void {
  const { ctx, proposal, verdictId } = applying;
  const links = ctx.store.all<{ fromId: string; toId: string; type: EdgeType; reason: string | null }>(
    'SELECT * FROM proposal_link WHERE fromId = @id OR toId = @id',
    { id: proposal.id },
  );
  for (const link of links) {
    const [fromId] = getProposal(ctx, link.fromId).blockIds;
    const [toId] = getProposal(ctx, link.toId).blockIds;
    if (!fromId || !toId || fromId === toId) continue;
    const newer = getBlock(ctx, fromId);
    if (link.type === 'supersedes' && canChange(applying, getBlock(ctx, toId)))
      retire(applying, toId, newer, endBy(newer, getBlock(ctx, toId)));
    else insertEdge(ctx, { ...link, fromId, toId, state: 'approved', verdictId });
  }
}

/** Carries out an approved proposal, inside the verdict's transaction. */
export function apply(ctx: Context, proposal: Proposal, verdictId: string): void {
  const applying = { ctx, proposal, verdictId };
  const addsToCore = draftsOf(proposal).some((draft) => draft.level === 'core');
  const before = addsToCore ? coreMemory(ctx).tokens : 0;
  applyChange(applying);
  joinLinkedProposals(applying);
  if (!addsToCore) return;
  for (const block of findBlocks(ctx, proposal.displacedIds))
    if (block.level === 'core' && canChange(applying, block)) demote(applying, block.id);
  const { tokens, budget } = coreMemory(ctx);
  if (tokens > budget && tokens > before) {
    throw new ReverieError(
      'conflict',
      `Core memory would hold ${tokens} tokens, and its budget is ${budget}. Demote or merge a core memory first, or keep this as knowledge.`,
    );
  }
}
