import type { Excerpt, ForgetTarget, Forgetting, Listed } from '#shared/api/forget.ts';
import type { Level } from '#shared/memory.ts';
import { draftsOf } from '#shared/proposal.ts';
import {
  BOOKKEEPING,
  type Copies,
  findBlocks,
  findCopies,
  findThread,
  kindsAmong,
  lineageOf,
  proposalsAbout,
  proposalsAmong,
  proposalsRestingOn,
  proposalWordings,
  THE_USER,
  threadsLeftEmpty,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import type { Removal } from '../maintenance/index.ts';
import { previewOf } from '../memory/index.ts';
import { findProposals } from '../review/index.ts';
import { splitAtPhrase } from '../text/index.ts';
import { openItemsFrom } from '../today/index.ts';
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

const BLOCKS_LISTED = 30;
const AROUND_MATCH = { before: 40, after: 200 } as const;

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

export function listed(ctx: Context, ids: readonly string[], levels: readonly Level[]): Listed {
  const chosen = kindsAmong(ctx, BOOKKEEPING, ids).flatMap(({ id, level }) => (levels.includes(level) ? id : []));
  return { count: chosen.length, blocks: findBlocks(ctx, THE_USER, chosen.slice(0, BLOCKS_LISTED)).map(previewOf) };
}

function matchesIn(ctx: Context, target: ForgetTarget, { blocks }: Listed): Record<string, Excerpt> {
  if (target.kind !== 'phrase') return {};
  const oneLine = (text: string): string => text.toWellFormed().replace(/\s+/g, ' ');
  const ids = blocks.map(({ id }) => id);
  const excerpts = findBlocks(ctx, THE_USER, ids).flatMap(({ id, text, scope }): [string, Excerpt][] => {
    const parts = splitAtPhrase(text, target) ?? splitAtPhrase(`In the project ${scope ?? ''}: ${text}`, target);
    if (!parts) return [];
    const [lead, match, rest] = parts;
    const before = (lead.length > AROUND_MATCH.before ? '…' : '') + oneLine(lead.slice(-AROUND_MATCH.before));
    return [[id, { before, match: oneLine(match), after: oneLine(rest.slice(0, AROUND_MATCH.after)) }]];
  });
  return Object.fromEntries(excerpts);
}

export function describePlan(
  ctx: Context,
  target: ForgetTarget,
  { named, reach, ...plan }: Plan,
  files: number,
): Forgetting {
  const following = [...reach.blockIds.difference(new Set(named.blockIds))];
  const withoutEpisodes = listed(ctx, named.blockIds, ['message', 'knowledge', 'core']);
  const going = new Set<string | null>(plan.threadIds);
  const touched = kindsAmong(ctx, BOOKKEEPING, reach.episodeIds.union(reach.blockIds));
  return {
    named: withoutEpisodes.count > 0 ? withoutEpisodes : listed(ctx, named.blockIds, ['episode']),
    matches: matchesIn(ctx, target, withoutEpisodes),
    derived: listed(ctx, following, ['knowledge', 'core']),
    answers: listed(ctx, following, ['message']),
    sources: listed(ctx, plan.sourceIds, ['message', 'knowledge', 'core']),
    conversations: plan.threadIds.filter((id) => findThread(ctx, id)?.kind === 'conversation').length,
    episodes: touched.filter(({ level, threadId }) => level === 'episode' && !going.has(threadId)).length,
    proposals: plan.proposalIds.length,
    openItems: openItemsFrom(ctx, reach.blockIds.union(new Set(plan.proposalIds))),
    traces: plan.copies.reduce((sum, { rowids }) => sum + rowids.length, files),
    backups: ctx.dataFolder.backups().length,
    onlyInBackups: 0,
  };
}
