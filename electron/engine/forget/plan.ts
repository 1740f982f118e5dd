import type { ForgetTarget } from '#shared/api/forget.ts';
import { draftsOf } from '#shared/proposal.ts';
import {
  BOOKKEEPING,
  type Copies,
  findCopies,
  lineageOf,
  proposalsAbout,
  proposalsAmong,
  proposalsRestingOn,
  proposalWordings,
  threadsLeftEmpty,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import type { Removal } from '../maintenance/index.ts';
import { findProposals } from '../review/index.ts';
import { withWholeFiles } from './attached.ts';
import type { Named } from './named.ts';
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
  withSources: boolean;
}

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

/** For the store or a backup. In a backup a memory may be still only proposed, so it is told `alsoProposals`. */
export function planFor(
  ctx: Context,
  pointedAt: Named,
  withSources: boolean,
  alsoProposals: readonly string[] = [],
): Plan {
  const sourceIds = [
    ...new Set(lineageOf(ctx, BOOKKEEPING, pointedAt.blockIds)).difference(new Set(pointedAt.blockIds)),
  ];
  const ids = withSources ? [...pointedAt.blockIds, ...sourceIds] : pointedAt.blockIds;
  const named = { ...pointedAt, blockIds: withWholeFiles(ctx, ids) };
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
    proposalIds: [
      ...new Set([...proposalsReached(ctx, reach, named), ...proposalsAmong(ctx, BOOKKEEPING, alsoProposals)]),
    ],
    copies: findCopies(ctx, {
      going: reach.blockIds.union(threadIds),
      reached: reach.blockIds.union(reach.episodeIds).union(reach.threadIds),
      shown: reach.shownTo,
      givesAway: reach.givesAway,
      repeats: reach.repeats,
      holdsPhrase: named.holdsPhrase,
    }),
    withSources,
  };
}

export function removalOf({ named: { importId }, reach, threadIds, proposalIds, copies }: Plan): Removal {
  const ids = {
    blockIds: [...reach.blockIds],
    episodeIds: [...reach.episodeIds],
    touchedThreadIds: [...reach.threadIds],
  };
  return { ...ids, threadIds, proposalIds, importId, copies };
}

export function scratchFilesOf(ctx: Context, { named, reach, threadIds }: Plan): string[] {
  const going = new Set(threadIds);
  return ctx.dataFolder
    .scratchFiles()
    .filter((entry) => {
      const test = reach.shownTo.has(entry.threadId) ? reach.givesAway : named.holdsPhrase;
      return going.has(entry.threadId) || test?.(entry.read());
    })
    .map(({ file }) => file);
}
