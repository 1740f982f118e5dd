import { ReverieError } from '#shared/errors.ts';
import { type Block, type Edge, type EdgeType, NoteType } from '#shared/memory.ts';
import { type Draft, mayReplace, placeOf, type Proposal } from '#shared/proposal.ts';
import type { Instant } from '#shared/time.ts';
import {
  addSources,
  BOOKKEEPING,
  dropImpliedEdges,
  edgesOf,
  findBlocks,
  getBlock,
  markNeverBelieved,
  proposalLinks,
  versionsOf,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { changeByVerdict, coreMemory, createByVerdict, insertEdge, stateOf } from '../memory/index.ts';
import { isSameState, quoted } from './drafts.ts';
import { heirOf, isCurrent, memoriesMadeBy, rivalsOf } from './succession.ts';

export interface Applying {
  ctx: Context;
  proposal: Proposal;
  verdictId: string;
}

export function create(
  { ctx, proposal, verdictId }: Applying,
  draft: Draft,
  status: Block['status'] = 'active',
): Block {
  const saidAt = findBlocks(
    ctx,
    BOOKKEEPING,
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

function reword({ ctx, proposal, verdictId }: Applying, target: Block, draft: Draft, outdated: boolean): Block {
  const { id, tier, type } = target;
  // Correcting the wording of a fact that no longer holds must not make it current again.
  const status = outdated || target.status === 'superseded' ? 'superseded' : 'active';
  // A note stays a note, of the type that it was, until it is promoted.
  const kept = { level: target.level, status: target.status, type: NoteType.safeParse(type).data ?? draft.type };
  const longTerm = tier === 'ltm' || proposal.kind === 'promote';
  const block = changeByVerdict(ctx, verdictId, id, { ...draft, ...(longTerm ? { tier: 'ltm', status } : kept) });
  addSources(ctx, id, proposal.sources, verdictId);
  return block;
}

/**
 * Stores a proposal's first draft, as a new version of `into` or as a new memory.
 * An older fact that is approved after the one that replaces it is history from the start.
 */
export function keep(applying: Applying, draft: Draft, into?: Block): Block {
  const { ctx, proposal } = applying;
  const newer = rivalsOf(ctx, proposal.id).find(
    (rival) => rival.age === 'newer' && rival.memory && mayReplace(rival, draft),
  )?.memory;
  const dated = newer ? { ...draft, validUntil: endBy(newer, draft) } : draft;
  if (into) return reword(applying, into, dated, newer !== undefined);
  const block = create(applying, dated, newer ? 'superseded' : 'active');
  if (newer) markNeverBelieved(ctx, block.id);
  return block;
}

/** Only the user's own edit moves a memory into a project. A proposal that is narrower than its target goes beside it. */
export function keepInPlaceOf(applying: Applying, draft: Draft, targetId: string): void {
  const target = getBlock(applying.ctx, BOOKKEEPING, targetId);
  keep(applying, draft, applying.proposal.origin === 'user' || mayReplace(draft, target) ? target : undefined);
}

/** When a fact stopped holding, given the one that replaces it: not before it began, nor after an end that it had. */
function endBy(newer: Block, { validFrom, validUntil }: Pick<Draft, 'validFrom' | 'validUntil'>): Instant {
  return Math.max(validFrom ?? -Infinity, Math.min(validUntil ?? Infinity, newer.validFrom ?? newer.createdAt));
}

type Link = Pick<Edge, 'fromId' | 'toId' | 'type' | 'reason'>;

function join(ctx: Context, { fromId, toId, type, reason }: Link, verdictId: string | null): void {
  const eitherWay = type === 'related' || type === 'contradicts';
  const joined = edgesOf(ctx, BOOKKEEPING, fromId).some(
    (edge) =>
      edge.state === 'approved' && edge.type === type && (edge.toId === toId || (eitherWay && edge.fromId === toId)),
  );
  if (fromId !== toId && !joined) insertEdge(ctx, { fromId, toId, type, reason, state: 'approved', verdictId });
}

/** Retires those of some memories that the successor may replace, and gives it their links. A merge ends no fact. */
export function retire(applying: Applying, olds: readonly Block[], successor: Block): void {
  const { ctx, proposal, verdictId } = applying;
  const merging = proposal.kind === 'merge';
  const retired = olds.filter((old) => mayReplace(successor, old));
  const today = (id: string): string => (retired.some((old) => old.id === id) ? successor.id : id);
  const madeNow = successor.version === 1 && successor.verdictId === verdictId;
  for (const old of retired) {
    const validUntil = merging ? old.validUntil : endBy(successor, old);
    changeByVerdict(ctx, verdictId, old.id, { status: 'superseded', validUntil });
    for (const edge of edgesOf(ctx, BOOKKEEPING, old.id)) {
      // What contradicted the older fact may well agree with the newer.
      if (edge.state !== 'approved' || edge.type === 'supersedes' || (edge.type === 'contradicts' && !merging))
        continue;
      // Undoing this verdict takes a new memory's links with it, so its copies can go with the verdicts on the links.
      join(ctx, { ...edge, fromId: today(edge.fromId), toId: today(edge.toId) }, madeNow ? edge.verdictId : verdictId);
    }
    join(ctx, { fromId: successor.id, toId: old.id, type: 'supersedes', reason: null }, verdictId);
  }
}

/** What was said in a conversation stays as it is, whatever supersedes it. */
export function retiredByLink(type: EdgeType, to: Block): boolean {
  return type === 'supersedes' && (to.level === 'knowledge' || to.level === 'core') && isCurrent(to);
}

export function whyNotSuperseded(from: Block, to: Block): string | null {
  if (!isCurrent(from)) return `${quoted(from)} is no longer current, so it cannot supersede ${quoted(to)}.`;
  return mayReplace(from, to)
    ? null
    : `${quoted(from)} holds only ${placeOf(from)}, so it cannot supersede ${quoted(to)}, which holds ${placeOf(to)}.`;
}

/** The edge itself takes the state of any verdict on its proposal. This is what else an approval does. */
export function applyLink(applying: Applying, { fromId, toId, type }: Omit<Link, 'reason'>): void {
  const { ctx, proposal, verdictId } = applying;
  const [from, to] = [getBlock(ctx, BOOKKEEPING, fromId), getBlock(ctx, BOOKKEEPING, toId)];
  if (retiredByLink(type, to)) {
    const refusal = whyNotSuperseded(from, to);
    if (refusal !== null) throw new ReverieError('conflict', refusal);
    retire(applying, [to], from);
  } else if (type !== 'supersedes' && type !== 'contradicts') {
    // An end may have been merged or replaced while the link waited.
    const ends = { fromId: heirOf(ctx, fromId)?.id ?? fromId, toId: heirOf(ctx, toId)?.id ?? toId };
    join(ctx, { ...ends, type, reason: proposal.reason }, verdictId);
  }
}

export function demote({ ctx, verdictId }: Applying, id: string): void {
  const block = getBlock(ctx, BOOKKEEPING, id);
  if (block.tier === 'stm') throw new ReverieError('invalid-input', `${quoted(block)} is already short-term.`);
  changeByVerdict(ctx, verdictId, id, block.level === 'core' ? { level: 'knowledge' } : { tier: 'stm' });
}

/** A verdict changes a block once at most. */
function canChange({ verdictId }: Applying, block: Block): boolean {
  return isCurrent(block) && block.verdictId !== verdictId;
}

/** Makes the edges that waited for both of their ends to be approved. Of a split, the first part is the fact that is replaced. */
export function joinLinkedProposals(applying: Applying): void {
  const { ctx, proposal, verdictId } = applying;
  for (const link of proposalLinks(ctx, { id: proposal.id })) {
    const [froms, tos] = [memoriesMadeBy(ctx, link.fromId), memoriesMadeBy(ctx, link.toId)];
    if (link.type !== 'supersedes') {
      const todayId = ({ id }: Block): string => heirOf(ctx, id)?.id ?? id;
      for (const fromId of froms.map(todayId))
        for (const toId of tos.map(todayId)) join(ctx, { ...link, fromId, toId }, verdictId);
      continue;
    }
    const [[from], [to]] = [froms, tos];
    if (!from || !to) continue;
    const heir = heirOf(ctx, to.id);
    if (heir && heir.id !== from.id && isCurrent(from) && canChange(applying, heir)) retire(applying, [heir], from);
    else if (to.status === 'superseded' && mayReplace(from, to))
      join(ctx, { ...link, fromId: from.id, toId: to.id }, verdictId);
  }
}

/** Carries out a change that adds to core, demotes what it displaces, and refuses to let core outgrow its budget. */
export function withinCoreBudget(applying: Applying, change: () => void): void {
  const { ctx, proposal } = applying;
  const before = coreMemory(ctx, BOOKKEEPING).tokens;
  change();
  for (const block of findBlocks(ctx, BOOKKEEPING, proposal.displacedIds))
    if (block.level === 'core' && canChange(applying, block)) demote(applying, block.id);
  const { tokens, budget } = coreMemory(ctx, BOOKKEEPING);
  if (tokens > budget && tokens > before) {
    throw new ReverieError(
      'conflict',
      `Core memory would hold ${tokens} tokens, and its budget is ${budget}. Demote or merge a core memory first, or keep this as knowledge.`,
    );
  }
}

export interface Undoing extends Applying {
  undoId: string;
}

export function cannotUndo(reason: string): ReverieError {
  return new ReverieError('conflict', `That cannot be undone: ${reason}`);
}

/** A memory that a later verdict let this one replace. Retracting it would leave neither believed. */
function replacedLater({ ctx, verdictId }: Undoing, id: string): Block | undefined {
  const toIds = edgesOf(ctx, BOOKKEEPING, id)
    .filter((edge) => edge.fromId === id && edge.type === 'supersedes' && edge.state === 'approved')
    .flatMap((edge) => (edge.verdictId === verdictId ? [] : edge.toId));
  return findBlocks(ctx, BOOKKEEPING, toIds).find(({ status }) => status === 'superseded');
}

/** Gives each block that a verdict changed the state that it had before, and retracts those that it made. */
export function restoreVersions(undoing: Undoing): void {
  const { ctx, proposal, verdictId, undoId } = undoing;
  for (const block of findBlocks(ctx, BOOKKEEPING, proposal.blockIds)) {
    const { id } = block;
    const versions = versionsOf(ctx, BOOKKEEPING, id);
    const left = versions.find((version) => version.verdictId === verdictId);
    if (!left || !isSameState(left, block))
      throw cannotUndo(`${quoted(block)} has changed since that verdict. Undo the later change first.`);
    const before = versions.find(({ version }) => version === left.version - 1);
    if (!before && left.version > 1)
      throw cannotUndo(`the earlier version of ${quoted(block)} has been forgotten. Edit it or prune it instead.`);
    const replaced = before ? undefined : replacedLater(undoing, id);
    if (replaced)
      throw cannotUndo(`${quoted(block)} has since replaced ${quoted(replaced)}. Undo the later change first.`);
    changeByVerdict(ctx, undoId, id, before ? stateOf(before) : { status: 'retracted' });
    // An edge that joined it to another proposal's memory is made afresh if it is approved again.
    if (!before) dropImpliedEdges(ctx, { id });
  }
}
