import type { Run, ThreadDetail, ThreadsOverview } from '#shared/api/threads.ts';
import type { Context } from '../kernel/index.ts';
import { costOfThreads, slowedUntil } from '../spend/index.ts';
import { ancestorsOf, childrenOf, familyOf, getThread, selectThreads } from '../threads/index.ts';
import { broadcastsSince } from './forks/broadcasts.ts';
import { workingMemory } from './forks/working-memory.ts';

const MOST = { threads: 500, runs: 2000 } as const;

export function overview(ctx: Context, windowMs: number): ThreadsOverview {
  const at = ctx.clock.now();
  const since = at - windowMs;
  const found = selectThreads(
    ctx,
    `state IN ('queued', 'running', 'waiting', 'suspended', 'failed') OR id IN (SELECT threadId FROM thread_run WHERE endedAt >= ?)
     ORDER BY state = 'running' DESC, priority DESC, updatedAt DESC LIMIT ?`,
    since,
    MOST.threads,
  );
  const threads = new Map(
    found.flatMap((thread) => [...ancestorsOf(ctx, thread), thread]).map((thread) => [thread.id, thread]),
  );
  const runs = ctx.store.all<Run>(
    'SELECT threadId, startedAt, endedAt FROM thread_run WHERE endedAt >= ? OR endedAt IS NULL ORDER BY id DESC LIMIT ?',
    since,
    MOST.runs,
  );
  return {
    at,
    threads: [...threads.values()].sort((a, b) => a.createdAt - b.createdAt),
    queue: ctx.store.column(
      `SELECT id FROM thread WHERE state IN ('queued', 'suspended') ORDER BY coalesce(heldUntil, 0) > ?, priority DESC, ticket`,
      at,
    ),
    running: found.filter((thread) => thread.state === 'running').length,
    limit: ctx.settings.get().maxThreads,
    runs: runs.filter((run) => threads.has(run.threadId)).reverse(),
    broadcasts: broadcastsSince(ctx, since),
    workingMemory: workingMemory(ctx),
    slowedUntil: slowedUntil(ctx),
  };
}

export async function threadDetail(ctx: Context, id: string): Promise<ThreadDetail> {
  return {
    thread: getThread(ctx, id),
    forks: childrenOf(ctx, id),
    costUsd: costOfThreads(
      ctx,
      familyOf(ctx, id).map((member) => member.id),
    ),
    files: await ctx.workspace.scratch(id).files(),
  };
}
