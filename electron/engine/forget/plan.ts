import type { ForgetTarget, Forgetting, Listed } from '#shared/api/forget.ts';
import type { Context } from '../kernel/index.ts';
import { previewOf, selectBlocks } from '../memory/index.ts';
import { backupsSpared } from './earlier-store.ts';
import { AMONG, list } from './ids.ts';
import { type Named, namedBy, sourcesBehind } from './named.ts';
import { proposalsReached } from './proposals.ts';
import { type Reach, reachOf } from './reach.ts';
import { findTraces, type Found } from './traces.ts';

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
  traces: Found[];
  scratchFiles: string[];
  sparedBackups: string[];
}

const BLOCKS_LISTED = 30;

function threadsLeftEmpty({ store }: Context, reach: Reach): string[] {
  return store.column<string>(
    `WITH RECURSIVE
       own(id, stays) AS MATERIALIZED (
         SELECT threadId, max(id NOT ${AMONG}) FROM memory_block WHERE threadId ${AMONG} AND level = 'message' GROUP BY 1),
       needed(id) AS (
         SELECT id FROM own WHERE stays UNION SELECT parentId FROM thread JOIN needed USING (id) WHERE parentId IS NOT NULL)
     SELECT id FROM own WHERE id NOT IN needed`,
    list(reach.blockIds),
    list(reach.threadIds),
  );
}

export function planForgetting(ctx: Context, { target, withSources }: Request): Plan {
  const pointedAt = namedBy(ctx, target);
  const sourceIds = sourcesBehind(ctx, pointedAt.blockIds);
  const named = withSources ? { ...pointedAt, blockIds: [...pointedAt.blockIds, ...sourceIds] } : pointedAt;
  const reach = reachOf(ctx, named);
  const threadIds = new Set([...named.threadIds, ...threadsLeftEmpty(ctx, reach)]);
  return {
    named,
    sourceIds,
    reach,
    threadIds: [...threadIds],
    proposalIds: proposalsReached(ctx, reach, named),
    traces: findTraces(ctx, reach, named, threadIds),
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

function listed(ctx: Context, ids: Iterable<string>, kind: string): Listed {
  const among = list(ids);
  const chosen = `FROM memory_block WHERE id ${AMONG} AND ${kind}`;
  const order = `ORDER BY level = 'episode', level = 'message', seq`;
  return {
    count: ctx.store.number(`SELECT count(*) ${chosen}`, among),
    blocks: selectBlocks(ctx, `seq IN (SELECT seq ${chosen} ${order} LIMIT ${BLOCKS_LISTED}) ${order}`, among).map(
      previewOf,
    ),
  };
}

export function describePlan(ctx: Context, { named, reach, ...plan }: Plan): Forgetting {
  const pointedAt = new Set(named.blockIds);
  const following = [...reach.blockIds].filter((id) => !pointedAt.has(id));
  const withoutEpisodes = listed(ctx, pointedAt, `level != 'episode'`);
  return {
    named: withoutEpisodes.count > 0 ? withoutEpisodes : listed(ctx, pointedAt, 'TRUE'),
    derived: listed(ctx, following, `level IN ('knowledge', 'core')`),
    answers: listed(ctx, following, `level = 'message'`),
    sources: listed(ctx, plan.sourceIds, `level != 'episode'`),
    conversations: ctx.store.number(
      `SELECT count(*) FROM thread WHERE id ${AMONG} AND kind = 'conversation'`,
      list(plan.threadIds),
    ),
    episodes: ctx.store.number(
      `SELECT count(*) FROM memory_block WHERE id ${AMONG} AND level = 'episode' AND threadId NOT ${AMONG}`,
      list([...reach.episodeIds, ...reach.blockIds]),
      list(plan.threadIds),
    ),
    proposals: plan.proposalIds.length,
    traces: plan.traces.reduce((sum, { rowids }) => sum + rowids.length, plan.scratchFiles.length),
    backups: ctx.dataFolder.backups().length - plan.sparedBackups.length,
  };
}
