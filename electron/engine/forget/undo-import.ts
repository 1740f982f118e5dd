import type { Block } from '#shared/memory.ts';
import {
  BOOKKEEPING,
  dependantsOf,
  familiesAround,
  findBlocks,
  heirsOf,
  type HistoryStep,
  proposalsAbout,
  proposalsFrom,
  standingHistories,
  threadsLeftEmpty,
  touchedByProposals,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import type { Removal } from '../maintenance/index.ts';
import { findProposals, statementOf, touchedBy } from '../review/index.ts';
import { namedBy } from './named.ts';
import { retractedBy } from './reach.ts';

/** Undoing is not forgetting: it takes what the import alone brought, and searches for no copies. */
export interface UndoPlan {
  removal: Removal;
  /** The import's verdicts on memories that were there before it, newest first. */
  verdictIds: string[];
  /** Memories that go back to what they were. */
  restoredIds: string[];
  /** Those of them that were superseded, with nothing left in their place, and the end that each had before. */
  stranded: Pick<Block, 'id' | 'validUntil'>[];
  /** Memories that came of it, and stay. */
  keptIds: string[];
  /** Pending proposals that were aimed at what goes, and stay as memories of their own. */
  detachedIds: string[];
  editedProposals: number;
}

type Histories = Map<string, HistoryStep[]>;

function historiesOf(ctx: Context, ids: readonly string[]): Histories {
  return Map.groupBy(standingHistories(ctx, BOOKKEEPING, ids), ({ blockId }) => blockId);
}

/** Whether the user wrote it, reworded it or moved it. Retiring it is no reason to keep it. */
function hasUsersWork(history: readonly HistoryStep[] = []): boolean {
  return history.some(
    ({ byUser, status, text }, index) => byUser && (status === 'active' || text !== history[index - 1]?.text),
  );
}

/** A memory or an episode goes once all its sources have, unless the user has worked on it. */
function reachOfUndo(ctx: Context, imported: readonly string[]): Record<'lost' | 'episodes' | 'leaning', Set<string>> {
  const [lost, episodes, leaning] = [new Set(imported), new Set<string>(), new Set<string>()];
  for (let next = imported; next.length > 0;) {
    const dependants = dependantsOf(ctx, BOOKKEEPING, next).filter(({ id }) => !lost.has(id));
    for (const { id, level } of dependants) (level === 'episode' ? episodes : leaning).add(id);
    const bare = dependants.filter(({ sourceIds }) => sourceIds.every((id) => lost.has(id))).map(({ id }) => id);
    const histories = historiesOf(ctx, bare);
    next = bare.filter((id) => !hasUsersWork(histories.get(id)));
    for (const id of next) lost.add(id);
  }
  return { lost, episodes, leaning };
}

export function planUndo(ctx: Context, importId: string): UndoPlan {
  const { lost, episodes, leaning } = reachOfUndo(ctx, namedBy(ctx, { kind: 'import', id: importId }).blockIds);
  const blockIds = [...lost.difference(episodes)];
  const brought = proposalsFrom(ctx, BOOKKEEPING, { ids: lost, importId }).filter(({ sourceIds }) =>
    sourceIds.every((id) => lost.has(id)),
  );
  const edited = new Set(brought.filter(({ isUsers }) => isUsers).map(({ id }) => id));
  const own = new Set(brought.map(({ id }) => id)).difference(edited);
  const about = new Set(proposalsAbout(ctx, BOOKKEEPING, { ids: blockIds, importId }));
  const aimedAtLost = new Set(proposalsAbout(ctx, BOOKKEEPING, { ids: blockIds, importId: null }));
  const detachedIds = findProposals(ctx, BOOKKEEPING, [...aimedAtLost])
    .filter(
      ({ state, change, edits, sources }) =>
        state === 'pending' &&
        statementOf(change) &&
        (edits !== null || sources.some(({ blockId }) => !lost.has(blockId))),
    )
    .filter((proposal) => touchedBy(proposal).some((id) => lost.has(id)))
    .map(({ id }) => id);
  const spared = edited.difference(aimedAtLost).union(new Set(detachedIds));

  const touched = touchedByProposals(ctx, BOOKKEEPING, [...own, ...about]).filter((id) => !lost.has(id));
  const histories = historiesOf(ctx, touched);
  const undone: HistoryStep[] = [];
  const stranded: UndoPlan['stranded'] = [];
  const standing = new Set<string>();
  for (const { id, status } of findBlocks(ctx, BOOKKEEPING, touched)) {
    const history = histories.get(id) ?? [];
    const heirs = status === 'superseded' ? heirsOf(ctx, BOOKKEEPING, id) : [];
    // A fact that something of the user's has replaced in turn must not become current beside it.
    const isReplaced = heirs.some((heir) => !lost.has(heir));
    const lastKept = history.findLastIndex(({ proposalId }) => !own.has(proposalId ?? ''));
    const kept = isReplaced || lastKept < 0 ? history.length : lastKept + 1;
    undone.push(...history.slice(kept));
    for (const { proposalId } of history.slice(0, kept)) if (proposalId) standing.add(proposalId);
    if (heirs.length > 0 && !isReplaced)
      stranded.push({ id, validUntil: history.findLast((step) => step.status === 'active')?.validUntil ?? null });
  }

  const restored = new Set([...undone.map(({ blockId }) => blockId), ...stranded.map(({ id }) => id)]);
  const touchedThreadIds = familiesAround(ctx, BOOKKEEPING, blockIds);
  const pending = brought.filter(({ id, state }) => state === 'pending' && spared.has(id));
  const retracted = retractedBy(ctx, [...own.difference(standing)]).map(({ id }) => id);
  const aboutRetracted = new Set(proposalsAbout(ctx, BOOKKEEPING, { ids: retracted, importId: null }));
  return {
    removal: {
      blockIds: [...new Set([...blockIds, ...retracted])],
      threadIds: threadsLeftEmpty(ctx, BOOKKEEPING, blockIds, touchedThreadIds),
      proposalIds: [...own.union(aboutRetracted).difference(standing).union(about).difference(spared)],
      importId,
      copies: [],
      episodeIds: [...episodes],
      touchedThreadIds,
    },
    verdictIds: [...new Set(undone.toSorted((a, b) => b.seq - a.seq).flatMap(({ verdictId }) => verdictId ?? []))],
    restoredIds: [...restored],
    stranded,
    keptIds: [...leaning.difference(lost).difference(restored)],
    detachedIds,
    editedProposals: new Set([...pending.map(({ id }) => id), ...detachedIds]).size,
  };
}
