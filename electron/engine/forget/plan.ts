import type { ForgetTarget, Forgetting, Listed } from '#shared/api/forget.ts';
import type { Backup } from '#shared/api/upkeep.ts';
import { hasCode } from '#shared/errors.ts';
import type { Level } from '#shared/memory.ts';
import { draftsOf } from '#shared/proposal.ts';
import {
  BOOKKEEPING,
  type Copies,
  explainStoreError,
  findBlocks,
  findCopies,
  findThread,
  holdsAnywhere,
  isOfAnotherStore,
  kindsAmong,
  lineageOf,
  proposalsAbout,
  proposalsRestingOn,
  proposalWordings,
  statementsAmong,
  THE_USER,
  threadsLeftEmpty,
  withCopy,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { previewOf } from '../memory/index.ts';
import { findProposals } from '../review/index.ts';
import { type Named, namedBy } from './named.ts';
import { falls, type Reach, reachOf } from './reach.ts';

export interface Request {
  target: ForgetTarget;
  withSources: boolean;
}

/** All that one forgetting does. The preview is this, put into words, so the two cannot differ. */
export interface Plan {
  named: Named;
  sourceIds: string[];
  reach: Reach;
  /** Threads that go whole. */
  threadIds: string[];
  proposalIds: string[];
  copies: Copies[];
  scratchFiles: string[];
  sparedBackups: string[];
}

/** A shorter message, such as "thanks", is in any store, and is no sign of what is being forgotten. */
const TELLING_CHARS = 20;

const BLOCKS_LISTED = 30;

/** Those that made, say, aim at or rest on what is forgotten. */
function proposalsReached(ctx: Context, reach: Reach, { importId, holdsPhrase }: Named): string[] {
  const reached = new Set(proposalsAbout(ctx, BOOKKEEPING, { ids: reach.blockIds, importId }));
  const resting = proposalsRestingOn(ctx, reach.blockIds.union(reach.episodeIds)).filter((id) => !reached.has(id));
  for (const proposal of findProposals(ctx, BOOKKEEPING, resting)) {
    const wording = [...draftsOf({ ...proposal, edits: null }), ...draftsOf(proposal)]
      .map(({ text }) => text)
      .join('\n');
    if (
      falls(
        ctx,
        reach,
        wording,
        proposal.sources.map(({ blockId }) => blockId),
      )
    )
      reached.add(proposal.id);
  }
  if (holdsPhrase)
    for (const { id, text } of proposalWordings(ctx, BOOKKEEPING)) if (holdsPhrase(text)) reached.add(id);
  return [...reached];
}

/** The backups of a store that was lost or replaced are its only copies, so they stay unless they hold what is named. */
function backupsSpared(ctx: Context, { blockIds, holdsPhrase }: Named): string[] {
  const texts = new Set(
    Iterator.from(statementsAmong(ctx, BOOKKEEPING, blockIds))
      .filter(({ level, text }) => level !== 'message' || text.length >= TELLING_CHARS)
      .map(({ text }) => text),
  );
  function mayStay({ file, reason }: Backup): boolean {
    try {
      return (
        reason !== 'damaged' &&
        withCopy(
          file,
          'read',
          (copy) => isOfAnotherStore(ctx, copy) && !holdsAnywhere(copy, holdsPhrase ?? ((text) => texts.has(text))),
        )
      );
    } catch (error) {
      // One that cannot be read cannot be shown to be free of it.
      if (hasCode(explainStoreError(error, file), 'store-damaged', 'not-a-store', 'read-only', 'disk-full'))
        return false;
      throw error;
    }
  }
  return ctx.dataFolder
    .backups()
    .filter(mayStay)
    .map(({ file }) => file);
}

export function planForgetting(ctx: Context, { target, withSources }: Request): Plan {
  const pointedAt = namedBy(ctx, target);
  const sourceIds = [
    ...new Set(lineageOf(ctx, BOOKKEEPING, pointedAt.blockIds)).difference(new Set(pointedAt.blockIds)),
  ];
  const named = withSources ? { ...pointedAt, blockIds: [...pointedAt.blockIds, ...sourceIds] } : pointedAt;
  const reach = reachOf(ctx, named);
  const threadIds = new Set([
    ...named.threadIds,
    ...threadsLeftEmpty(ctx, BOOKKEEPING, reach.blockIds, reach.threadIds),
  ]);
  return {
    named,
    sourceIds,
    reach,
    threadIds: [...threadIds],
    proposalIds: proposalsReached(ctx, reach, named),
    copies: findCopies(ctx, {
      going: reach.blockIds.union(threadIds),
      reached: reach.blockIds.union(reach.episodeIds).union(reach.threadIds),
      givesAway: reach.givesAway,
      holdsPhrase: named.holdsPhrase,
    }),
    scratchFiles: ctx.dataFolder
      .scratchFiles()
      .filter((entry) => {
        const test = reach.shownTo.has(entry.threadId) ? reach.givesAway : named.holdsPhrase;
        return threadIds.has(entry.threadId) || test?.(entry.read());
      })
      .map(({ file }) => file),
    sparedBackups: backupsSpared(ctx, named),
  };
}

function listed(ctx: Context, ids: readonly string[], levels: readonly Level[]): Listed {
  const chosen = kindsAmong(ctx, BOOKKEEPING, ids).flatMap(({ id, level }) => (levels.includes(level) ? id : []));
  return { count: chosen.length, blocks: findBlocks(ctx, THE_USER, chosen.slice(0, BLOCKS_LISTED)).map(previewOf) };
}

export function describePlan(ctx: Context, { named, reach, ...plan }: Plan): Forgetting {
  const following = [...reach.blockIds.difference(new Set(named.blockIds))];
  const withoutEpisodes = listed(ctx, named.blockIds, ['message', 'knowledge', 'core']);
  const going = new Set<string | null>(plan.threadIds);
  const touched = kindsAmong(ctx, BOOKKEEPING, reach.episodeIds.union(reach.blockIds));
  return {
    named: withoutEpisodes.count > 0 ? withoutEpisodes : listed(ctx, named.blockIds, ['episode']),
    derived: listed(ctx, following, ['knowledge', 'core']),
    answers: listed(ctx, following, ['message']),
    sources: listed(ctx, plan.sourceIds, ['message', 'knowledge', 'core']),
    conversations: plan.threadIds.filter((id) => findThread(ctx, id)?.kind === 'conversation').length,
    episodes: touched.filter(({ level, threadId }) => level === 'episode' && !going.has(threadId)).length,
    proposals: plan.proposalIds.length,
    traces: plan.copies.reduce((sum, { rowids }) => sum + rowids.length, plan.scratchFiles.length),
    backups: ctx.dataFolder.backups().length - plan.sparedBackups.length,
  };
}
